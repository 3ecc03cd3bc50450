package main

func Example() {
	main()
	// Output:
	// SourceScan requests columns host, time, millis where host = 'web1' first 2 sorted by time DESC
	// => 997 389
	// => 993 241
	// Limit 2 by time DESC
	//   Sort by time DESC
	//     Filter millis > 450
	//       SourceScan requests columns host, millis, time where host = 'web1'
	// => 945 465
	// => 905 485
	// no plan: no enabled rule implements Aggregate compute max(millis) AS max
}
