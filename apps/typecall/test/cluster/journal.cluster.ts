import { describeJournal } from "@typecall/core/testing";
import { openStore } from "../../dist/store/open.js";
import { usePostgres } from "./postgres.js";

const postgres = usePostgres();

describeJournal(async () => openStore({ home: "", store: await postgres.database() }));
