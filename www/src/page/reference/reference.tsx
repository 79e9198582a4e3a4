// The API reference, with its search.

import { useState } from "preact/hooks";
import { sum } from "../arithmetic";
import { counted } from "../format";
import { Dialog } from "../frame/dialog";
import { dialog } from "../state/notices";
import { type Api, loadApi, type Member, nameOf, type Owner, sqlFunctions } from "./api";
import "../styles/reference.css";

const MOST_FOUND = 80;

interface Found {
  owner: Owner;
  member: Member;
}

/** Names first, the nearest at the top; then those whose class, group or summary has every word. */
function search(owners: Owner[], query: string): Found[] {
  const words = query.toLowerCase().match(/\w+/g) ?? [];
  const rank = ({ owner, member }: Found) => {
    const [name, last] = [member.name.toLowerCase(), words.at(-1) ?? ""];
    const all = `${owner.path} ${name} ${member.group} ${member.summary}`.toLowerCase();
    if (!words.every((word) => all.includes(word))) return -1;
    return [name === last, name.startsWith(last), name.includes(last), true].indexOf(true);
  };
  const all = owners.flatMap((owner) => owner.members.map((member) => ({ owner, member })));
  return [0, 1, 2, 3].flatMap((nearness) => all.filter((found) => rank(found) === nearness));
}

function Entry({ owner, member, qualified }: Found & { qualified: boolean }) {
  return (
    <div>
      <dt>
        <code>
          {qualified && <span class="muted">{nameOf(owner)}.</span>}
          <strong>{member.name}</strong>
          {member.parameters}
        </code>
        {qualified && member.group && <small>{member.group}</small>}
      </dt>
      <dd>{member.summary}</dd>
    </div>
  );
}

function Members({ owner }: { owner: Owner }) {
  const groups = Map.groupBy(owner.members, ({ group }) => group);
  return (
    <>
      {[...groups].map(([group, members]) => (
        <div key={group}>
          <h3>{group || owner.path}</h3>
          <dl>
            {members.map((member) => (
              <Entry key={member.name} owner={owner} member={member} qualified={false} />
            ))}
          </dl>
        </div>
      ))}
    </>
  );
}

function Reference({ api }: { api: Api }) {
  const owners = [...api.owners, sqlFunctions(api)];
  const [query, setQuery] = useState("");
  const [path, setPath] = useState("pyspark.RDD");
  const found = query.trim() ? search(owners, query) : undefined;
  const chosen = owners.find((owner) => owner.path === path);
  const open = (owner: Owner) => {
    setQuery("");
    setPath(owner.path);
  };
  return (
    <Dialog title="PySpark reference" class="reference">
      <input
        type="search"
        aria-label="Search the reference"
        placeholder={`Search ${counted(sum(owners.map(({ members }) => members.length)), "name")}`}
        autofocus
        value={query}
        onInput={(event) => setQuery(event.currentTarget.value)}
      />
      <nav aria-label="Classes and modules">
        {owners.map((owner) => (
          <button key={owner.path} type="button" aria-current={!found && owner === chosen} onClick={() => open(owner)}>
            {nameOf(owner)}
          </button>
        ))}
      </nav>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <section key={found ? query : path} aria-label="Entries" tabIndex={0}>
        <p class="muted" role="status">
          {found?.length === 0 && "Nothing matches. Only what runs in Shuffleboard is listed; real Spark has more."}
          {found && found.length > MOST_FOUND && `The first ${MOST_FOUND} of ${found.length}.`}
        </p>
        {found ? (
          <dl>
            {found.slice(0, MOST_FOUND).map((one) => (
              <Entry key={`${one.owner.path}.${one.member.name}`} {...one} qualified />
            ))}
          </dl>
        ) : (
          chosen && <Members owner={chosen} />
        )}
      </section>
    </Dialog>
  );
}

export async function showReference(): Promise<void> {
  dialog.value = <Reference api={await loadApi()} />;
}
