// Starts the server's page: the explorer over the whole graph, with review and a box for a text.
import { undo } from "./decisions.js";
import { documentView } from "./document.js";
import { pageData } from "./dom.js";
import { addExplorerViews } from "./explore.js";
import { identityActions } from "./identity.js";
import { keyButton, listenToKeys } from "./keys.js";
import { pasteView } from "./paste.js";
import { reviewView } from "./review.js";
import { addView, linkTo } from "./routes.js";
import { serverSource } from "./server.js";
import { searchBox, startShell } from "./shell.js";
import { extras, state } from "./state.js";
import { listedFactActions } from "./verdicts.js";

const { has_graph: hasGraph, model: modelName } = pageData();

if (hasGraph) {
  state.source = serverSource;
  extras.documentLink = (uid, at) => linkTo("document", { uid, at });
  extras.factActions = listedFactActions;
  extras.entityActions = identityActions;
  addExplorerViews();
  addView("review", reviewView);
  addView("document", documentView);
  listenToKeys(searchBox);
  searchBox.placeholder = "Search names ( / )";
}
addView("extract", pasteView(modelName));
startShell(
  hasGraph
    ? [
        ["Explore", "schema"],
        ["Review", "review"],
        ["Extract", "extract"],
      ]
    : [["Extract", "extract"]],
  hasGraph && [searchBox, keyButton("u", "Undo", () => undo())],
);
