package appgen

// size is the range of a table's rows.
type size struct{ least, most int }

var (
	tiny   = size{12, 90}
	small  = size{200, 2000}
	medium = size{5000, 25000}
	large  = size{30000, 80000}
	huge   = size{100000, 200000}
)

// sketch is a table in a blueprint. Each reference is written "column:table", with "?" after one that may be NULL.
// A sketch without a size is a link table, whose two references are its key.
type sketch struct {
	name       string
	size       size
	references string
}

// blueprints list each table after those that it references. Each has a link table, and a table that references itself.
var blueprints = [][]sketch{
	{
		{"stores", tiny, ""},
		{"tags", small, ""},
		{"categories", small, "parent_id:categories?"},
		{"users", medium, "store_id:stores referrer_id:users?"},
		{"products", medium, "category_id:categories store_id:stores"},
		{"orders", large, "user_id:users store_id:stores courier_id:users?"},
		{"items", huge, "order_id:orders product_id:products"},
		{"reviews", medium, "product_id:products user_id:users?"},
		{"product_tags", size{}, "product_id:products tag_id:tags"},
	},
	{
		{"forums", tiny, ""},
		{"tags", small, ""},
		{"users", medium, "home_id:forums?"},
		{"posts", large, "author_id:users forum_id:forums editor_id:users?"},
		{"comments", large, "post_id:posts author_id:users reply_to_id:comments?"},
		{"events", huge, "user_id:users post_id:posts?"},
		{"post_tags", size{}, "post_id:posts tag_id:tags"},
		{"subscriptions", size{}, "user_id:users forum_id:forums"},
	},
	{
		{"tenants", tiny, ""},
		{"labels", tiny, ""},
		{"users", small, "tenant_id:tenants manager_id:users?"},
		{"projects", small, "tenant_id:tenants owner_id:users"},
		{"tickets", large, "project_id:projects reporter_id:users assignee_id:users?"},
		{"attachments", medium, "ticket_id:tickets user_id:users"},
		{"events", huge, "ticket_id:tickets tenant_id:tenants actor_id:users?"},
		{"ticket_labels", size{}, "ticket_id:tickets label_id:labels"},
		{"memberships", size{}, "user_id:users project_id:projects"},
	},
	{
		{"models", tiny, ""},
		{"users", medium, ""},
		{"sites", small, "parent_id:sites? owner_id:users"},
		{"devices", medium, "site_id:sites model_id:models owner_id:users?"},
		{"alerts", medium, "device_id:devices opener_id:users? closer_id:users?"},
		{"jobs", large, "device_id:devices site_id:sites"},
		{"readings", huge, "device_id:devices model_id:models"},
		{"watchers", size{}, "user_id:users site_id:sites"},
	},
}
