// Starts the report, which holds its own facts.
import { pageData } from "./dom.js";
import { addExplorerViews } from "./explore.js";
import { heldSource } from "./held.js";
import { startShell } from "./shell.js";
import { state } from "./state.js";

state.source = heldSource(pageData());
addExplorerViews();
startShell([]);
