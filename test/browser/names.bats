#!/usr/bin/env bats
# The page keeps namesakes apart, marks what is inlined, and says why code is missing.

load helpers
load ../names

@test "namesakes and inlined functions are shown as in the text reports, each with its own code" {
	needs g++
	echo 'static void helper() {} void (*first)() = helper;' >a.cc
	echo 'static void helper() {} void (*second)() = helper;' >b.cc
	g++ -O1 -g -o app a.cc b.cc "$FIXTURES/namesakes.cc"
	{
		samples_in app '_Z.*'
		echo "1 /gone/library.so:10"
	} | capture app
	page app.apc
	browse names app.apc
}
