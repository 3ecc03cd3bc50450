// Package explain shows people a plan and how it was chosen.
//
// [Text] draws a plan for a terminal and [JSON] writes it for programs. Any operator appears under its name, with the
// details that it gives as a [logical.Describer]. A column is shown by its bare name where that is unique in the plan,
// qualified where it is not, and numbered where even that is ambiguous.
package explain
