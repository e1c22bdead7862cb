// A task cannot wait for a server. So its pass ends at the first question that has no answer yet,
// and it runs again with all the answers so far. It must ask the same questions in every pass.

type Call = (...given: never[]) => Promise<unknown>;

interface Question {
  name: string;
  given: unknown[];
}

export type Pass<Result> = { result: Result } | { question: Question };

class Unanswered extends Error {
  constructor(readonly question: Question) {
    super();
  }
}

/** One pass. `ask` gives a stand-in for the function of that name in `answering`. */
export async function replay<Result>(
  answers: unknown[],
  work: (ask: <Asked extends Call>(name: string) => Asked) => Promise<Result>,
): Promise<Pass<Result>> {
  let asked = 0;
  const ask = <Asked extends Call>(name: string): Asked =>
    ((...given: unknown[]) =>
      asked < answers.length
        ? Promise.resolve(answers[asked++])
        : Promise.reject(new Unanswered({ name, given }))) as Call as Asked;
  try {
    return { result: await work(ask) };
  } catch (error) {
    if (error instanceof Unanswered) return { question: error.question };
    throw error;
  }
}

/** Runs passes until one has a result. */
export async function answering<Result>(
  calls: Record<string, Call>,
  run: (answers: unknown[]) => Promise<Pass<Result>>,
): Promise<Result> {
  const answers: unknown[] = [];
  for (;;) {
    const pass = await run(answers);
    if ('result' in pass) return pass.result;
    const { name, given } = pass.question;
    answers.push(await calls[name]!(...(given as never[])));
  }
}
