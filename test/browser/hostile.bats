#!/usr/bin/env bats
# Whatever a capture calls things, the page shows it as text.

load helpers

NAME='</script><img src=x onerror=alert(1)>'

@test "a hostile thread, counter and marker stay text" {
	printf '%s\n' "time_us,tid,name,marker,$NAME" "0,1,$NAME,<!--<script>$NAME,1" "10,2,b,,2" "20,2,b,,3" >log.csv
	gator-convert --counter "$NAME" log.csv
	page log.apc
	assert_equal "$(browse hostile "$NAME")" 'Timeline, Threads, Stalls, Log'
	assert_equal "$(browse labels | grep -F "$NAME")" "$NAME 1"$'\n'"$NAME"
}

@test "a hostile symbol, source line and command stay text" {
	needs_perf
	cat >spin.c <<-END
		int main(void)
		{
			for (volatile int i = 0; i < 200000000; i++) /* $NAME */
				;
		}
	END
	compile spin spin.c
	objcopy --strip-debug --redefine-sym "main=$NAME" spin renamed
	gator-record -o symbol -- ./renamed "$NAME"
	page symbol.apc
	assert_equal "$(browse hostile "$NAME")" 'Call paths, Functions, Callers, Code, Details'

	gator-record -o source -- ./spin
	page source.apc
	assert_equal "$(browse hostile "$NAME")" Code
}
