import { getMetadataStorage, validateSync, type ValidationError } from 'class-validator';

// For each object that it checks, class-validator searches every class for inherited rules. The
// result depends only on the object's class, since the options below never change.
const storage = getMetadataStorage();
const findRules = storage.getTargetValidationMetadatas.bind(storage);
const rulesByClass = new WeakMap<object, ReturnType<typeof findRules>>();
storage.getTargetValidationMetadatas = (type, ...options) => {
  const rules = rulesByClass.get(type) ?? findRules(type, ...options);
  rulesByClass.set(type, rules);
  return rules;
};

export function validate(input: object): ValidationError[] {
  return validateSync(input, { stopAtFirstError: true });
}
