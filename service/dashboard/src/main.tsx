// Starts the dashboard.
import { render } from "preact";
import { Session } from "./session.js";
import { App } from "./ui/app.js";

render(<App session={new Session()} />, document.body);
