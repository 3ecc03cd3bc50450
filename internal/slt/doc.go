// Package slt reads and rewrites sqllogictest files, with the records that plantest adds to the format.
package slt
