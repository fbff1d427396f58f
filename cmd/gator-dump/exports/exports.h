/* The formats of other tools. Each is written to stdout. */
#pragma once

#include "gator-dump/dump.h"

report_function export_folded, export_pprof, export_trace_json;
