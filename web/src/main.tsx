import "./ui/theme.css";
import "./ui/controls.css";
import { render } from "preact";
import { isUpdating } from "./offline/Updates";
import { App } from "./shell/App";

const root = document.getElementById("app");
const updating = await isUpdating().catch(() => false);
if (root) render(updating ? <p class="empty">Updating pynn…</p> : <App />, root);
