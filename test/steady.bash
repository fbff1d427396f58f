# convert_steady_log [FIRST]
# Makes steady.apc, which lasts 1 s. Its counter grows by 10 every 100 ms, and by FIRST at time zero.
convert_steady_log() {
	local time
	{
		echo time_ms,tid,bytes
		echo "0,1,${1:-0}"
		for ((time = 100; time <= 1000; time += 100)); do
			echo "$time,1,10"
		done
	} >steady.csv
	gator-convert --force --counter bytes:delta steady.csv >/dev/null 2>&1
}
