import * as vscode from "vscode";
import { reportFailure } from "../notices";
import type { AgentInfo } from "../shared/protocol";
import { joined } from "../shared/words";
import type { Sidecar } from "../sidecar/sidecar";
import type { Asked } from "../views/hits";
import type { Results } from "../views/results";
import type { Sidebar } from "../views/sidebar";
import { copyPrompt, insertPrompt, showHit } from "./hitActions";
import { HitPick } from "./hitPick";

interface Period {
  label: string;
  days?: number;
}

interface Scope {
  query: string;
  all: boolean;
  prompts?: boolean;
  period?: Period;
  agent?: Partial<AgentInfo> & { label: string };
}

const DAY_MS = 86_400_000;
const PERIODS: Period[] = [
  { label: "Any time" },
  { label: "Past 24 hours", days: 1 },
  { label: "Past 7 days", days: 7 },
  { label: "Past 30 days", days: 30 },
];
const COPY = button("copy", "Copy Prompt");
const INSERT = button("terminal", "Insert Prompt in Terminal");

/** Search Sessions. */
export class SearchPick {
  /** Whether it looks in all projects lasts from one search to the next. What narrows it does not. */
  private all = false;
  private kept: Scope | undefined;

  constructor(
    private readonly sidecar: Sidecar,
    private readonly sidebar: Sidebar,
    private readonly results: Results,
  ) {}

  /** With the search whose results were kept. */
  showKept(): void {
    this.show(this.kept && { ...this.kept });
  }

  show(scope: Scope = { query: "", all: this.all }): void {
    const hits = new HitPick(this.sidecar, {
      title: () => joined("Search Sessions", wordsFor(scope)),
      choose: (hit) => showHit(this.sidebar, hit),
      itemButtons: [COPY, INSERT],
    });
    const { pick } = hits;
    let actions = new Map<vscode.QuickInputButton, () => unknown>();
    const update = (change: Partial<Scope>) => {
      scope = { ...scope, ...change };
      this.all = scope.all;
      hits.search(scope.query.trim() ? askedFor(scope) : undefined);
    };
    const toggle = (change: Partial<Scope>) => {
      update(change);
      drawButtons();
    };
    // Another quick pick takes the place of this one.
    const choosePeriod = async () => {
      const period = await vscode.window.showQuickPick(PERIODS, { title: "Narrow to a Time" });
      this.show({ ...scope, period: period ?? scope.period });
    };
    const chooseAgent = async () => {
      const agents = [{ label: "Any agent" }, ...(await this.sidecar.ask("agents", {}))];
      const agent = await vscode.window.showQuickPick(agents, { title: "Narrow to an Agent" });
      this.show({ ...scope, agent: agent ?? scope.agent });
    };
    const keep = async () => {
      const search = hits.release();
      if (!search) return;
      pick.hide();
      this.kept = scope;
      await this.results.keep(search, wordsFor(scope));
    };
    const drawButtons = () => {
      const { all, prompts } = scope;
      const voices = prompts
        ? button("comment-discussion", "Search All Text")
        : button("account", "Search Prompts Only");
      const projects = all ? button("root-folder", "Search This Workspace") : button("globe", "Search All Projects");
      actions = new Map([
        [voices, () => toggle({ prompts: !prompts })],
        [button("calendar", "Narrow to a Time"), choosePeriod],
        [button("hubot", "Narrow to an Agent"), chooseAgent],
        [projects, () => toggle({ all: !all })],
        [button("list-tree", "Keep Results in the Sidebar"), keep],
      ]);
      pick.buttons = [...actions.keys()];
    };

    pick.placeholder = 'Words that must all be in the turn, or a "phrase"';
    pick.value = scope.query;
    pick.onDidChangeValue((query) => {
      if (query !== scope.query) update({ query });
    });
    pick.onDidTriggerButton((pressed) => reportFailure(() => actions.get(pressed)?.()));
    pick.onDidTriggerItemButton(({ item: { hit }, button: pressed }) => {
      pick.hide();
      const act = pressed === COPY ? copyPrompt : insertPrompt;
      if (hit) void reportFailure(() => act(this.sidecar, hit));
    });
    toggle({});
    pick.show();
  }
}

function askedFor({ query, all, prompts, period, agent }: Scope): Asked {
  const since = period?.days && Date.now() - period.days * DAY_MS;
  return { query, all, prompts, tools: !prompts, since, agent: agent?.agent };
}

function wordsFor({ all, prompts, period, agent }: Scope): string {
  return joined(
    all ? "all projects" : "this workspace",
    prompts && "prompts",
    period?.days !== undefined && period.label.toLowerCase(),
    agent?.agent && agent.label,
  );
}

function button(icon: string, tooltip: string): vscode.QuickInputButton {
  return { iconPath: new vscode.ThemeIcon(icon), tooltip };
}
