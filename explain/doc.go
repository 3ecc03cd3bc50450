// Package explain shows people a plan and how it was chosen.
//
// [Text] draws a plan for a terminal, [DOT] for Graphviz, and [JSON] writes it for programs. Any operator appears under
// its name, with the details that it gives as a [logical.Describer]. A column is shown by its bare name where that is
// unique in the plan, qualified where it is not, and numbered where even that is ambiguous.
//
// A [Study] optimizes a query and keeps all that was weighed. It shows each rewrite, says why a rule did not fire, and
// writes a page of HTML; [Memo] and [MemoDOT] show its memo.
package explain
