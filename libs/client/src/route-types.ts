type HttpMethod = 'get' | 'post' | 'put' | 'patch' | 'delete';

interface JsonContent<Value> {
  content: { 'application/json': Value };
}

/** One string for each `{…}` in the path. */
type IdsOf<Path> = Path extends `${string}}${infer Rest}` ? [id: string, ...IdsOf<Rest>] : [];

type BodyOf<Operation> = Operation extends { requestBody: JsonContent<infer Body> }
  ? [body: Body]
  : [];

type QueryOf<Operation> = Operation extends { parameters: { query?: never } }
  ? unknown
  : Operation extends { parameters: { query?: infer Query } }
    ? Query
    : never;

/** Parsed JSON, a file's bytes, or nothing. */
type AnswerOf<Operation> = Operation extends { responses: Record<never, never> }
  ? ValueOf<Operation['responses'][keyof Operation['responses']]>
  : never;

type ValueOf<Response> =
  Response extends JsonContent<infer Value>
    ? Value
    : Response extends { content: object }
      ? Buffer
      : void;

type OperationsOf<Paths> = {
  [Path in keyof Paths & string]: {
    [Method in HttpMethod]: Paths[Path] extends Record<Method, infer Operation>
      ? { route: `${Uppercase<Method>} ${Path}`; operation: Operation }
      : never;
  }[HttpMethod];
}[keyof Paths & string];

/** Turns the generated `paths` into one entry for each route, named like `GET /v1/me`. */
export type RoutesOf<Paths> = {
  [Each in OperationsOf<Paths> as Each['route']]: {
    args: [...IdsOf<Each['route']>, ...BodyOf<Each['operation']>];
    query: QueryOf<Each['operation']>;
    answer: AnswerOf<Each['operation']>;
  };
};
