package normalize

import "github.com/weir/weir/rules"

// These are parts of the walks themselves. The other rules are functions, each in the file of its subject.
var (
	combineConditions = rules.Switch("CombineConditions").
				Doc("Finds conditions that imply or contradict each other.")
	subqueryToSemiJoin = rules.Switch("SubqueryToSemiJoin").
				Doc("Makes a semi or anti join of an EXISTS or IN that is a whole condition.")
	decorrelate = rules.Switch("Decorrelate").
			Doc("Turns a subquery that runs once for each row into a join.")
	decorrelateByDomain = rules.Switch("DecorrelateByDomain").
				Doc("Joins a subquery to the distinct outer values, where correlation is not by equality.")
	skipUnreached = rules.Switch("SkipUnreached").
			Doc("Joins a scalar subquery only to the rows that reach its branch of a CASE, COALESCE, AND or OR.")
	pushFilter = rules.Switch("PushFilter").
			Doc("Moves each condition to the lowest operator that has its columns.")
	inferConditions = rules.Switch("InferConditions").
			Doc("Copies a comparison with constants to the columns that a join equates.")
	implyFromOr = rules.Switch("ImplyFromOr").
			Doc("Filters each table by what an OR over several tables implies for it.")
	removeRenames = rules.Switch("RemoveRenames").
			Doc("Replaces a renamed column by the original, and drops a project that computes nothing.")
	pruneColumns = rules.Switch("PruneColumns").
			Doc("Drops the columns that nothing reads, and the work that computes them.")
	dropUnreadCTE    = rules.Switch("DropUnreadCTE").Doc("Drops a CTE that nothing reads.")
	inlineSingleRead = rules.Switch("InlineSingleReadCTE").Doc("Puts a CTE that is read once in its reader's place.")
	inlineRequested  = rules.Switch("InlineNotMaterializedCTE").
				Doc("Gives each reader of a NOT MATERIALIZED CTE its own copy.")
)

// Rules returns the pass that normalizes a query, and the rewrites that it makes. Any of the rewrites may be off.
func Rules() []*rules.Rule {
	return []*rules.Rule{
		rules.Pass("Normalize", normalizeQuery),
		foldConstants, simplifyExpression, factorOr, orToIn, periodToRange, monthToRange, combineConditions,
		propagateEmpty,
		simplifyExists, subqueryToSemiJoin, decorrelate, decorrelateByDomain, decorrelateByCost, skipUnreached,
		pushFilter, pushIntoRecursion, inferConditions, implyFromOr,
		simplifyOuterJoin, leftToAntiJoin, markToSemiJoin,
		mergeProjects, removeRenames, removeOneRowJoin, pullUpProject, pruneColumns, mergeUnions,
		removeLeftJoin, removeForeignKeyJoin, removeSelfJoin, removeDistinct, windowToAggregate,
		semiToInnerJoin, innerToSemiJoin,
		dropUnreadCTE, inlineSingleRead, inlineRequested,
		mergeLimits, removeLimit, removePartition, reduceOrder, dropCountArgument, boundCount,
		planTarget, planLocked,
	}
}
