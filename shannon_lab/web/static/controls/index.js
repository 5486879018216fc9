// The page's part for each kind of controls that a game can name. base.js says what a part is.

import { games } from "../words.js";
import { Choice } from "./choice.js";
import { Guess } from "./guess.js";
import { Spread } from "./spread.js";
import { Wager } from "./wager.js";
import { Word } from "./word.js";

const CONTROLS = { guess: Guess, wager: Wager, spread: Spread, word: Word, choice: Choice };

export const controlsOf = (rules) => CONTROLS[games[rules.name].controls];
