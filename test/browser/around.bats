#!/usr/bin/env bats
# Getting around the page.

load helpers
load ../names

@test "a jump from the log scrolls to the marker and marks it" {
	{
		echo time_ms,core,task,marker
		printf '0,%d,t%d,\n' 0 0 1 1 2 2 3 3 4 4 5 5 6 6 7 7
		printf '%s\n' 100,0,t0,early 900,7,t7,late 1000,0,idle,
	} >wide.csv
	gator-convert wide.csv
	page wide.apc
	browse jumpFromLog
}

@test "the log's search covers the thread and the channel" {
	needs_perf
	gator-record -o text -- annotator channel 1 0 Decoder text 1 first marker second thread helper sleep 50 marker third
	page text.apc
	assert_equal "$(browse searchLog decoder helper sec | xargs -d '\n' printf '%s,')" first,third,second,
}

@test "a search brings its match into view, in the flame graph and the tree, and steps to the next" {
	deep_page
	browse stepThroughMatches
}

@test "zooming on a deep frame shows its children" {
	deep_page
	browse zoomOnDeepFrame
}

@test "the flame graph works by keyboard" {
	deep_page
	browse flameByKeyboard
}

@test "links and Back keep what was open and where it was scrolled to, and the search box follows" {
	deep_page
	browse linksKeepTheirPlace
}

@test "Back restores a range that a stray click cleared" {
	relay_page
	browse backAfterStrayClick
}

@test "moving through a list with the arrows adds no history" {
	relay_page
	browse arrowsAddNoHistory
}

@test "From and To take times as the commands do, and an error marks the right box" {
	printf '%s\n' time_s,tid 0,1 50,2 100,1 >long.csv
	gator-convert long.csv
	page long.apc
	browse typedTimes
}

@test "Threads has all the figures of the threads report, and sorts by any" {
	relay_page
	browse threadTable
}

@test "a long C++ name is short, its whole is in reach of the keyboard, and so is the code" {
	needs g++
	cat >index.cc <<-END
		#include <map>
		#include <string>
		#include <vector>
		template <typename T> std::map<T, int> index_of(const std::vector<T> &items)
		{
			std::map<T, int> index;
			for (const T &item : items)
				index[item]++;
			return index;
		}
		int main() { return index_of(std::vector<std::string>()).size(); }
	END
	g++ -g -o app index.cc
	samples_in app '_Z8index_of.*' | capture app
	page app.apc
	browse longNames
}

@test "half a laptop's screen has every view, and a phone can read them" {
	relay_page
	browse narrow
}

@test "the page opens from a file in Firefox" {
	needs firefox-esr
	relay_page
	HOME=$PWD node "$ROOT/test/browser/firefox.js" report.html
}
