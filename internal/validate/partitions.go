package validate

import (
	"errors"

	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// pairedPartitions checks that the matches of a row all lie in the partition that is paired with its own.
func pairedPartitions(op physical.PartitionwiseJoin) error {
	if !op.IsSound() {
		return errors.New("it does not equate the keys of partitions with the same bounds")
	}
	return nil
}

// wholeGroups checks that no group spans partitions.
func wholeGroups(op physical.PartitionwiseAggregate) error {
	if len(op.By.Cols) != len(op.By.Table.Partitioning.Key) || !scalar.Cols(op.By.Cols...).SubsetOf(op.Keys) {
		return errors.New("its keys do not include that of the partitions")
	}
	return nil
}
