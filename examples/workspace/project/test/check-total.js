import assert from "node:assert/strict";
import { total } from "../lib/total.js";

assert.equal(total([{ price: 250, quantity: 3 }]), "7.50");
