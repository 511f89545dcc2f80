// Every test of the dashboard, in one process so that they share one browser.
import "./battlefield.js";
import "./worlds.js";
import "./play.js";
import "./seats.js";
import "./games.js";
import "./understand.js";
import "./time_travel.js";
import "./everyday.js";
