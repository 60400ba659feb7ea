// As much of the vendored libraries as the pages use. Each is a classic script that makes one global.

declare const Idiomorph: {
  morph(element: Element, html: string, options: {
    morphStyle: "outerHTML" | "innerHTML";
    ignoreActiveValue?: boolean;
    callbacks: {
      beforeAttributeUpdated?(name: string, node: Element): boolean;
      beforeNodeMorphed?(node: Node): boolean;
    };
  }): void;
};

declare const sha256: {
  (data: Uint8Array): string;
  arrayBuffer(data: Uint8Array): ArrayBuffer;
  create(): {update(text: string): void; hex(): string};
};
