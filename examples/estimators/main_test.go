package main

func Example() {
	main()
	// Output:
	// estimator      worst q-error  rows joined  answer
	// no statistics  90.2           57           27
	// a tenth        74.1           57           27
	// statistics     1.0            57           27
	// true sizes     1.0            57           27
}
