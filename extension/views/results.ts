import * as vscode from "vscode";
import { counted, cut, dateAndClock, inert, joined } from "../shared/words";
import { type Hit, iconOf, piecesOf, type Search } from "./hits";

const VIEW = "sessionOutline.results";
const DRAW_MS = 250;
/** Characters before a match that still leave it in sight at the usual width. */
const LEAD = 12;
const QUERY = 28;

/** A command that is given a node finds its hit in it. */
export interface ResultNode {
  item: vscode.TreeItem;
  children: ResultNode[];
  hit?: Hit;
}

/** The Search Results view: hits under their sessions, which stand in the order of their best ones. */
export class Results implements vscode.TreeDataProvider<ResultNode>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView(VIEW, { treeDataProvider: this });
  private search: Search | undefined;
  private roots: ResultNode[] = [];
  private drawing: NodeJS.Timeout | undefined;
  /** The id of the hit that was last chosen or stepped to. */
  private current: string | undefined;
  private readonly listener = this.view.onDidChangeSelection(({ selection: [node] }) => {
    if (node?.hit) this.current = node.item.id;
  });

  /** Takes the search over. `scope` says where it looks. */
  async keep(search: Search, scope: string): Promise<void> {
    this.drop();
    this.search = search;
    search.onDidChange(() => (this.drawing ??= setTimeout(() => this.draw(search, scope), DRAW_MS)));
    this.draw(search, scope);
    await vscode.commands.executeCommand("setContext", "sessionOutline.hasResults", true);
    await vscode.commands.executeCommand(`${VIEW}.focus`);
  }

  async clear(): Promise<void> {
    this.drop();
    this.changed.fire(undefined);
    await vscode.commands.executeCommand("setContext", "sessionOutline.hasResults", false);
  }

  /** Selects the next hit or the previous one, and goes round at either end. */
  async step(direction: 1 | -1): Promise<Hit | undefined> {
    const nodes = flattened(this.roots).filter(({ hit }) => hit);
    const from = nodes.findIndex(({ item }) => item.id === this.current);
    const node = nodes.at(from < 0 ? Math.min(direction, 0) : (from + direction) % nodes.length);
    this.current = node?.item.id;
    if (node) await this.view.reveal(node);
    return node?.hit;
  }

  getChildren(node?: ResultNode): ResultNode[] {
    return node ? node.children : this.roots;
  }

  getParent(node: ResultNode): ResultNode | undefined {
    return flattened(this.roots).find(({ children }) => children.includes(node));
  }

  getTreeItem({ item }: ResultNode): vscode.TreeItem {
    return item;
  }

  dispose(): void {
    this.drop();
    vscode.Disposable.from(this.listener, this.view).dispose();
  }

  private drop(): void {
    clearTimeout(this.drawing);
    this.search?.dispose();
    this.search = this.drawing = this.current = undefined;
    this.roots = [];
  }

  private draw(search: Search, scope: string): void {
    this.drawing = undefined;
    const ofTools = search.hits.filter(({ kind }) => kind === "tool");
    this.roots = bySession(search.hits.filter(({ kind }) => kind !== "tool"));
    if (ofTools.length) {
      const item = group("tools", "Tool input and output", counted(ofTools.length, "hit"));
      this.roots.push({ item, children: bySession(ofTools) });
    }
    const summary = joined(`“${cut(search.asked.query.trim(), QUERY)}”`, search.state, scope);
    this.view.message = inert([summary, ...search.troubles].join(". "));
    this.changed.fire(undefined);
  }
}

function flattened(nodes: ResultNode[]): ResultNode[] {
  return nodes.flatMap((node) => [node, ...flattened(node.children)]);
}

function bySession(hits: Hit[]): ResultNode[] {
  const sessions = new Map<string, ResultNode>();
  for (const hit of hits) {
    const id = JSON.stringify([hit.kind === "tool", hit.session, hit.title]);
    const session = sessions.get(id) ?? { item: sessionItem(id, hit), children: [] };
    sessions.set(id, session);
    session.children.push(hitNode(hit, id));
  }
  return [...sessions.values()];
}

function sessionItem(id: string, { title, project, agent }: Hit): vscode.TreeItem {
  const item = group(id, joined(project, title), agent);
  item.tooltip = inert(joined(project, title, agent));
  return item;
}

function group(id: string, label: string, description: string): vscode.TreeItem {
  const item = new vscode.TreeItem(inert(label), vscode.TreeItemCollapsibleState.Expanded);
  item.id = id;
  item.description = description;
  return item;
}

function hitNode(hit: Hit, session: string): ResultNode {
  const item = new vscode.TreeItem(labelOf(hit));
  const about = joined(!hit.input && `Prompt ${String(hit.number)}`, hit.time > 0 && dateAndClock(hit.time));
  item.id = JSON.stringify([session, hit.turn, hit.kind, hit.input?.at]);
  item.iconPath = iconOf(hit);
  item.tooltip = inert(`${hit.snippet}\n${about}`);
  item.contextValue = "hit";
  item.command = { title: "Show Hit", command: "sessionOutline.showHit", arguments: [{ hit }] };
  return { item, hit, children: [] };
}

function labelOf(hit: Hit): vscode.TreeItemLabel {
  const [before = "", ...rest] = piecesOf(hit);
  const pieces = [rest.length ? lastWordsOf(before) : before, ...rest];
  const endOf = (count: number) => inert(pieces.slice(0, count).join("")).length;
  const highlights = hit.marks.map((_, at): [number, number] => [endOf(2 * at + 1), endOf(2 * at + 2)]);
  return { label: inert(pieces.join("")), highlights };
}

function lastWordsOf(text: string): string {
  const characters = Array.from(text);
  if (characters.length <= LEAD) return text;
  return `…${characters
    .slice(-LEAD)
    .join("")
    .replace(/^\S* (?=.)/, "")}`;
}
