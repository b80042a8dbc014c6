// Turns the declaration of a command into the schema of a tool, and the arguments of a call back into its words.
import type { JsonSchemaType } from '@modelcontextprotocol/server';
import type { Argument, Command, Option } from 'commander';
import { quote } from '../../support/text.js';
import { invalid } from '../../support/validate.js';
import { collect, integer } from '../cli/flags.js';

export type Values = Readonly<Record<string, string | number | boolean | readonly string[] | undefined>>;

function typeOf({ parseArg, argChoices, variadic }: Argument | Option): JsonSchemaType {
  if (variadic || parseArg === collect) return { type: 'array', items: { type: 'string' } };
  if (argChoices) return { type: 'string', enum: argChoices };
  if (parseArg === integer) return { type: 'integer' };
  // Such as an ending, which is a code or the name of a signal.
  return { type: parseArg ? ['string', 'integer'] : 'string' };
}

function schemaOfOption(option: Option): JsonSchemaType {
  const { description, negate, required: takesValue } = option;
  if (takesValue) return { ...typeOf(option), description };
  return { type: 'boolean', description: negate ? `if false, ${description}` : description };
}

export function schemaOf({ registeredArguments, options }: Command): JsonSchemaType {
  const properties = Object.fromEntries([
    ...registeredArguments.map((argument) => [
      argument.name(),
      { ...typeOf(argument), description: argument.description },
    ]),
    ...options.map((option) => [option.attributeName(), schemaOfOption(option)]),
  ]) as Record<string, JsonSchemaType>;
  const required = [
    ...registeredArguments.filter((argument) => argument.required).map((argument) => argument.name()),
    ...options.filter((option) => option.mandatory).map((option) => option.attributeName()),
  ];
  return { type: 'object', properties, required };
}

const listOf = (value: Values[string]): string[] => [value ?? []].flat().map(String);

function wordsOfOption({ long = '', negate, required: takesValue }: Option, value: Values[string]): string[] {
  if (takesValue) return listOf(value).map((each) => `${long}=${each}`);
  return value === !negate ? [long] : [];
}

/** The SDK's own check would not name the argument. */
function assertKnown(command: Command, values: Values): void {
  const known = Object.keys(schemaOf(command).properties ?? {});
  const unknown = Object.keys(values).find((name) => !known.includes(name));
  if (unknown) throw invalid(`There is no argument ${quote(unknown)}. This tool takes: ${known.join(', ')}.`);
}

/** The arguments come after `--`, so that no text is taken for a flag. */
export function wordsOf(command: Command, values: Values): string[] {
  assertKnown(command, values);
  const { registeredArguments, options } = command;
  return [
    ...options.flatMap((option) => wordsOfOption(option, values[option.attributeName()])),
    '--',
    ...registeredArguments.flatMap((argument) => listOf(values[argument.name()])),
  ];
}
