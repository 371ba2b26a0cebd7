import * as vscode from "vscode";
import type { Board, BoardGroup, BoardRow, SessionInfo } from "../shared/protocol";
import { counted } from "../shared/words";
import type { Sidecar } from "../sidecar/sidecar";
import { groupItem, moreItem, rowItem, tooltipOf } from "./sessionItems";
import type { Unread } from "./unread";

const VIEW = "sessionOutline.sessions";
type GroupId = BoardGroup["id"];

/** A command that is given a node finds its session in it. */
interface Node {
  item: vscode.TreeItem;
  children: Node[];
  group?: GroupId;
  session?: string;
  row?: BoardRow;
}

/** The Sessions view. The sidecar pushes its groups and rows for as long as it shows. */
export class SessionsView implements vscode.TreeDataProvider<Node>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<Node[] | undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView(VIEW, { treeDataProvider: this });
  private board: Board = { groups: [], troubles: [], loading: true };
  private roots: Node[] = [];
  private all = false;
  private shown: string | null = null;
  private readonly closed = new Set<GroupId>(["yesterday", "earlier"]);
  private readonly pages: Record<string, number> = {};
  private readonly listeners: vscode.Disposable;

  constructor(
    private readonly sidecar: Sidecar,
    private readonly unread: Unread,
  ) {
    this.listeners = vscode.Disposable.from(
      this.view,
      this.view.onDidChangeVisibility(() => this.connect()),
      this.view.onDidExpandElement(({ element }) => this.setClosed(element, false)),
      this.view.onDidCollapseElement(({ element }) => this.setClosed(element, true)),
      unread.onDidChange(() => this.draw()),
      sidecar.on("board", (board) => this.draw(board)),
      sidecar.on("attention", ({ waiting, shown }) => {
        this.drawBadge(waiting);
        if (shown !== this.shown) this.select((this.shown = shown));
      }),
      sidecar.onHealth(({ state }) => {
        this.connect();
        if (state !== "failed") return;
        this.drawBadge([]);
        this.draw({ groups: [], troubles: ["The sidecar is not running."], loading: false });
      }),
    );
  }

  setAllProjects(all: boolean): void {
    this.all = all;
    this.view.description = all ? "All Projects" : undefined;
    void vscode.commands.executeCommand("setContext", "sessionOutline.allProjects", all);
    this.connect();
  }

  showMore(group: string): void {
    this.pages[group] = (this.pages[group] ?? 1) + 1;
    this.connect();
  }

  getChildren(node?: Node): Node[] {
    return node ? node.children : this.roots;
  }

  getParent(node: Node): Node | undefined {
    return this.roots.find(({ children }) => children.includes(node));
  }

  getTreeItem({ item }: Node): vscode.TreeItem {
    return Object.assign(new vscode.TreeItem(""), item); // A copy, since the tooltip is added to it.
  }

  async resolveTreeItem(
    item: vscode.TreeItem,
    { row }: Node,
    token: vscode.CancellationToken,
  ): Promise<vscode.TreeItem> {
    if (!row) return item;
    const preview = await this.sidecar
      .ask("preview", { session: row.session.id, answer: true }, token)
      .catch(() => undefined);
    return Object.assign(item, { tooltip: tooltipOf(row, preview) });
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private setClosed({ group }: Node, isClosed: boolean): void {
    if (!group) return;
    if (isClosed) this.closed.add(group);
    else this.closed.delete(group);
    this.connect();
  }

  private connect(): void {
    if (!this.view.visible) return this.sidecar.tell("closeBoard", {});
    const utcOffset = -new Date().getTimezoneOffset();
    this.sidecar.tell("openBoard", { all: this.all, closed: [...this.closed], pages: this.pages, utcOffset });
  }

  /** The highlight goes with the outline. A group that is closed stays so. */
  private select(session: string | null): void {
    const rows = this.roots.flatMap(({ group, children }) => (group && this.closed.has(group) ? [] : children));
    const node = rows.find((row) => row.session === session);
    // It fails if the row has left its group meanwhile.
    if (node && this.view.visible) this.view.reveal(node).then(undefined, () => undefined);
  }

  private drawBadge({ length }: SessionInfo[]): void {
    this.view.badge = length ? { value: length, tooltip: `${counted(length, "session")} waiting for you` } : undefined;
  }

  /** Where the rows keep their places, only those that differ are drawn again. That leaves a tooltip standing. */
  private draw(board = this.board): void {
    this.board = board;
    this.view.message = messageOf(board, this.all);
    const roots = board.groups.map((group) => this.nodeOf(group));
    const [before, after] = [flattened(this.roots), flattened(roots)];
    if (before.length !== after.length || before.some((node, index) => node.item.id !== after[index]?.item.id)) {
      this.roots = roots;
      return this.changed.fire(undefined);
    }
    const differing = before.filter((node, index) => JSON.stringify(node.item) !== JSON.stringify(after[index]?.item));
    before.forEach((node, index) => Object.assign(node, after[index], { children: node.children }));
    if (differing.length) this.changed.fire(differing);
  }

  private nodeOf(group: BoardGroup): Node {
    const isUnread = ({ session }: BoardRow) =>
      session.status !== "working" && session.status !== "waiting" && this.unread.has(session.id);
    const children: Node[] = group.rows.map((row) => ({
      item: rowItem(row, isUnread(row)),
      children: [],
      session: row.session.id,
      row,
    }));
    if (group.more) children.push({ item: moreItem(group), children: [] });
    const item = groupItem(group, this.closed.has(group.id), group.rows.filter(isUnread).length);
    return { item, children, group: group.id };
  }
}

function flattened(nodes: Node[]): Node[] {
  return nodes.flatMap((node) => [node, ...node.children]);
}

function messageOf({ groups, troubles, loading }: Board, all: boolean): string | undefined {
  if (troubles.length) return troubles.join("; ").replace(/^./, (first) => first.toUpperCase());
  if (groups.length) return undefined;
  if (loading) return "Looking for sessions…";
  return all ? "No sessions in any project." : "No sessions in this workspace yet.";
}
