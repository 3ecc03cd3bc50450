package normalize

import "github.com/weir/weir/rules"

var (
	foldConstants       = rules.Rewrite("FoldConstants").Doc("Computes constant expressions, except those that fail.")
	simplifyExpression  = rules.Rewrite("SimplifyExpression").Doc("Pushes NOT in, flattens AND and OR, and drops duplicates, dead branches and needless NULL tests.")
	orToIn              = rules.Rewrite("OrToIn").Doc("Turns an OR of equalities with constants into IN.")
	factorOr            = rules.Rewrite("FactorOr").Doc("Takes the conjuncts that every branch has out of an OR.")
	combineConditions   = rules.Rewrite("CombineConditions").Doc("Finds conditions that imply or contradict each other.")
	propagateEmpty      = rules.Rewrite("PropagateEmpty").Doc("Replaces what can have no rows, LIMIT 0 too, by the empty relation.")
	simplifyExists      = rules.Rewrite("SimplifyExists").Doc("Drops the select list, grouping and limit under EXISTS.")
	subqueryToSemiJoin  = rules.Rewrite("SubqueryToSemiJoin").Doc("Makes a semi or anti join of an EXISTS or IN that is a whole condition.")
	decorrelate         = rules.Rewrite("Decorrelate").Doc("Turns a subquery that runs once for each row into a join.")
	decorrelateByDomain = rules.Rewrite("DecorrelateByDomain").Doc("Joins a subquery to the distinct outer values, where correlation is not by equality.")
	pushFilter          = rules.Rewrite("PushFilter").Doc("Moves each condition to the lowest operator that has its columns.")
	inferConditions     = rules.Rewrite("InferConditions").Doc("Copies a comparison with constants to the columns that a join equates.")
	implyFromOr         = rules.Rewrite("ImplyFromOr").Doc("Filters each table by what an OR over several tables implies for it.")
	simplifyOuterJoin   = rules.Rewrite("SimplifyOuterJoin").Doc("Makes an outer join inner, or a full join left, when its padded rows are discarded.")
	leftToAntiJoin      = rules.Rewrite("LeftToAntiJoin").Doc("Makes an anti join of a left join when only its padded rows are kept.")
	markToSemiJoin      = rules.Rewrite("MarkToSemiJoin").Doc("Makes a semi or anti join of a mark join that is filtered by its mark.")
	mergeProjects       = rules.Rewrite("MergeProjects").Doc("Merges adjacent projects, unless their expressions would grow too much.")
	removeRenames       = rules.Rewrite("RemoveRenames").Doc("Replaces a renamed column by the original, and drops a project that computes nothing.")
	pullUpProject       = rules.Rewrite("PullUpProject").Doc("Lifts a project from between joins, so that they are ordered together.")
	pruneColumns        = rules.Rewrite("PruneColumns").Doc("Drops the columns that nothing reads, and the work that computes them.")
	mergeUnions         = rules.Rewrite("MergeUnions").Doc("Merges nested UNION ALLs.")
	removeOneRowJoin    = rules.Rewrite("RemoveOneRowJoin").Doc("Drops a join to a SELECT that has no FROM.")
	removeLeftJoin      = rules.Rewrite("RemoveLeftJoin").Doc("Drops a left join to a key when its columns are unread.")
	removeKeyJoin       = rules.Rewrite("RemoveForeignKeyJoin").Doc("Drops a join along a foreign key when only the key is read.")
	removeDistinct      = rules.Rewrite("RemoveDistinct").Doc("Drops a DISTINCT where there are no duplicates, or they do not matter.")
	semiToInnerJoin     = rules.Rewrite("SemiToInnerJoin").Doc("Makes an inner join of a semi join to a key.")
	innerToSemiJoin     = rules.Rewrite("InnerToSemiJoin").Doc("Makes a semi join of a many-to-many join whose duplicates do not matter.")
	dropUnreadCTE       = rules.Rewrite("DropUnreadCTE").Doc("Drops a CTE that nothing reads.")
	inlineSingleRead    = rules.Rewrite("InlineSingleReadCTE").Doc("Puts a CTE that is read once in its reader's place.")
	inlineRequested     = rules.Rewrite("InlineNotMaterializedCTE").Doc("Gives each reader of a NOT MATERIALIZED CTE its own copy.")
	mergeLimits         = rules.Rewrite("MergeLimits").Doc("Merges a limit with the limit below it.")
	removeLimit         = rules.Rewrite("RemoveLimit").Doc("Drops a limit that its input cannot exceed.")
	reduceOrder         = rules.Rewrite("ReduceOrder").Doc("Drops sort keys that are constant or determined by earlier ones.")

	pass = rules.Pass("Normalize", normalizeQuery)
)

// Rules returns the pass that normalizes a query, and the rewrites that it makes. Any of the rewrites may be off.
func Rules() []*rules.Rule {
	return []*rules.Rule{
		pass,
		foldConstants, simplifyExpression, orToIn, factorOr, combineConditions, propagateEmpty,
		simplifyExists, subqueryToSemiJoin, decorrelate, decorrelateByDomain,
		pushFilter, inferConditions, implyFromOr, simplifyOuterJoin, leftToAntiJoin, markToSemiJoin,
		mergeProjects, removeRenames, pullUpProject, pruneColumns, mergeUnions,
		removeOneRowJoin, removeLeftJoin, removeKeyJoin, removeDistinct, semiToInnerJoin, innerToSemiJoin,
		dropUnreadCTE, inlineSingleRead, inlineRequested,
		mergeLimits, removeLimit, reduceOrder,
	}
}
