-- A format may have several packagings, each with its own kind of result. Null is its default.
ALTER TABLE signatures ADD COLUMN packaging text;
