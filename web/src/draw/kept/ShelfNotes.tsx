import { Alert } from "../../ui/Alert";
import { Deleted, Unreadable } from "../../ui/Kept";
import type { Shelf } from "./shelf";

/** What has been deleted from a shelf, and whatever is wrong with its storage. */
export function ShelfNotes<T extends { id: string }>({ shelf }: { shelf: Shelf<T> }) {
  return (
    <>
      <Deleted bin={shelf.bin} />
      <Alert>{shelf.trouble.value}</Alert>
      <Unreadable {...shelf.unread.value} noun={shelf.noun} onRemove={shelf.erase} />
    </>
  );
}
