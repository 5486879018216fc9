// The page's part for each kind of controls that a game can name. base.js says what a part is.

import { games } from "../words.js";
import { Guess } from "./guess.js";
import { Spread } from "./spread.js";
import { Wager } from "./wager.js";

const CONTROLS = { guess: Guess, wager: Wager, spread: Spread };

export const controlsOf = (rules) => CONTROLS[games[rules.name].controls];
