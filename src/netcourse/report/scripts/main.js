// Starts the page.

import "#filters";
import "#neighbours";
import "#diagram";
import "#lists";
import "#fits";
import { byId } from "#dom";
import { choose, drawAll } from "#state";

byId("print").onclick = () => print();
// A link within the page makes a new entry in the history, which must hold the choices too.
addEventListener("hashchange", () => choose({}));
drawAll();
