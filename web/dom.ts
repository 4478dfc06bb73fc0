// Makes elements. Strings only ever become text nodes, so no name from a file can become markup.

export type Child = Node | string | null | undefined | false;

type Tags = HTMLElementTagNameMap;
type Properties<Tag extends keyof Tags> = Partial<Omit<Tags[Tag], "innerHTML" | "outerHTML" | "style">>;

function present(children: Child[]): (Node | string)[] {
  return children.filter((child) => child !== null && child !== undefined && child !== false);
}

/** `properties` may be just the element's classes. */
export function element<Tag extends keyof Tags>(
  tag: Tag,
  properties: Properties<Tag> | string = {},
  ...children: Child[]
): Tags[Tag] {
  const made = document.createElement(tag);
  Object.assign(made, typeof properties === "string" ? { className: properties } : properties);
  made.append(...present(children));
  return made;
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...present(children));
}

export function link(href: string, className: string, ...children: Child[]): HTMLAnchorElement {
  return element("a", { href, className }, ...children);
}
