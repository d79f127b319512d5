// Python's types, found by where they occur, since other views have some of the same names.

import type { Reply } from "../python/worker";

export type Exercise = Reply<"lab.work.syllabus">["exercises"][number];
export type Verdict = Reply<"lab.run.check">;
export type Finding = Verdict["findings"][number];
export type Fault = NonNullable<Finding["fault"]>;
