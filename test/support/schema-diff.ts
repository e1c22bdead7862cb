import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { PrismaPg } from '@prisma/adapter-pg';
import { bindMigrationAwareSqlAdapterFactory } from '@prisma/driver-adapter-utils';
import * as bindings from '@prisma/schema-engine-wasm/schema_engine_bg';
import pg from 'pg';

declare const WebAssembly: any;

// The package's entry imports its .wasm as a module, which Node 20 cannot do.
const entry = createRequire(import.meta.url).resolve('@prisma/schema-engine-wasm');
const { instance } = await WebAssembly.instantiate(
  readFileSync(entry.replace(/\.js$/, '_bg.wasm')),
  {
    './schema_engine_bg.js': bindings,
  },
);
(bindings as any).__wbg_set_wasm(instance.exports);
instance.exports.__wbindgen_start();

/** Prisma's adapter knows no "char", the type of many columns of the catalog. It reads as text. */
function catalogPool(connectionString: string) {
  const { CHAR, TEXT } = pg.types.builtins;
  const pool = new pg.Pool({ connectionString });
  const query = pool.query.bind(pool);
  return Object.assign(pool, {
    async query(config: pg.QueryConfig, values?: unknown[]) {
      const result = await query(config, values);
      for (const field of result.fields ?? []) {
        if (field.dataTypeID === Number(CHAR)) field.dataTypeID = TEXT;
      }
      return result;
    },
  });
}

/** The SQL by which Prisma would take a database to a schema. Empty when the two agree. */
export async function schemaDiff(databaseUrl: string, schema: string) {
  const pool = catalogPool(databaseUrl);
  const engine = await bindings.SchemaEngine.new(
    { datamodels: [['schema.prisma', schema]] },
    () => undefined,
    bindMigrationAwareSqlAdapterFactory(new PrismaPg(pool)),
  );
  const files = [{ path: 'schema.prisma', content: schema }];
  const { exitCode, stdout } = await engine.diff({
    from: { tag: 'schemaDatasource', files, configDir: '.' },
    to: { tag: 'schemaDatamodel', files },
    script: true,
    exitCode: true,
    filters: { externalTables: [], externalEnums: [] },
  });
  await pool.end();
  return exitCode === 0 ? '' : stdout;
}
