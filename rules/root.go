package rules

// Root returns the Go type of the operator that the rule matches, such as "logical.Limit", or "" if it has no pattern.
func (r *Rule) Root() string {
	if r.root == nil {
		return ""
	}
	return r.root.String()
}
