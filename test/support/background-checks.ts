import type { Stack } from './stack.js';

/** For tests that steer or count a responder's calls: new credentials are never due for a check. */
export async function withoutBackgroundChecks(stack: Stack) {
  await stack.sql(
    `CREATE FUNCTION never_due() RETURNS trigger LANGUAGE plpgsql
     AS $$ BEGIN NEW.next_check_at := NULL; RETURN NEW; END $$;
     CREATE TRIGGER never_due BEFORE INSERT ON credentials
     FOR EACH ROW EXECUTE FUNCTION never_due()`,
  );
}
