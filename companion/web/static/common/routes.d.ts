// What each route takes and gives, found from a path as the scripts write it, without /api/.

import type { paths as Club } from "api/club";
import type { paths as Table } from "api/table";

type Bare<Path> = Path extends `${infer Before}?${string}` ? Before : Path;
type SamePart<Part, Wanted> = Wanted extends `{${string}}`
  ? true
  : [Part] extends [Wanted]
    ? true
    : false;
type Fits<Path, Route> = Path extends `${infer Part}/${infer Rest}`
  ? Route extends `${infer Wanted}/${infer More}`
    ? SamePart<Part, Wanted> extends true
      ? Fits<Rest, More>
      : false
    : false
  : Route extends `${string}/${string}`
    ? false
    : SamePart<Path, Route>;

type Among<Site, Path, Method> = {
  [Route in keyof Site]: Route extends `/api/${infer Own}`
    ? Fits<Path, Own> extends true
      ? Extract<Site[Route][Method & keyof Site[Route]], { responses: unknown }>
      : never
    : never;
}[keyof Site];
// A route that is spelled out goes before one that has a parameter in its place.
type Found<Site, Path extends string, Method> = `/api/${Path}` extends keyof Site
  ? Among<Pick<Site, `/api/${Path}`>, Path, Method>
  : Among<Site, Path, Method>;
type Operation<Path, Method> = Path extends string
  ? Found<Table, Bare<Path> & string, Method> | Found<Club, Bare<Path> & string, Method>
  : never;

type Json<Message> = Message extends { content: { "application/json": infer Value } }
  ? Value
  : never;
// A script's lists have no fixed length, nor its numbers a range, and
// the server fills in what has a default.
type Loose<Value> = Value extends (infer Item)[]
  ? Loose<Item>[]
  : Value extends object
    ? { [Key in keyof Value]?: Loose<Value[Key]> }
    : Value extends number
      ? number
      : Value;
type Sent<Asked> = Asked extends { requestBody: infer Body }
  ? Loose<Json<Body>>
  : Blob | Record<string, never>;
type Given<Asked> = Asked extends { responses: { 200: infer Message } } ? Json<Message> : never;

export interface Api {
  <const Path extends string>(
    path: Path,
    ...known: [Operation<Path, "get">] extends [never] ? [noSuchRoute: never] : []
  ): Promise<Given<Operation<Path, "get">>>;
  <const Path extends string>(
    path: Path,
    body: Body<Path>,
  ): Promise<Given<Operation<Path, "post">>>;
}
export type Body<Path extends string> = Sent<Operation<Path, "post">>;
