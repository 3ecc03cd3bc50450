package main

func Example() {
	main()
	// Output:
	// Sort by away
	// └─ Project distance(place, '7.1 3.3'::point) AS away
	//    └─ Nearest 3
	//       └─ TreeScan by distance(place, '7.1 3.3'::point)
	// [[127 7 3] [167 7 4] [128 8 3]]
}
