export const CHROMIUM: string;
export function serversNeeded(env: NodeJS.ProcessEnv): { program: string }[];
