/* The frames report: every message as it stands in the file. */
#include "apc/message.h"
#include "gator-dump/reports.h"
#include "perf/record.h"

static const struct table_column columns[] = {
	{ .field = "offset", .heading = "OFFSET" },
	{ .field = "frame", .heading = "FRAME" },
	{ .field = "message", .heading = "MESSAGE", .alignment = ALIGN_LEFT },
	{ .field = "time_ns", .heading = "TIME (NS)" },
	{ .field = "core", .heading = "CORE" },
	{ .field = "tid", .heading = "TID" },
	{ .field = "detail", .heading = "DETAIL", .alignment = ALIGN_LEFT },
};

/* In a detail, each of %p %c %k %s %v is a number of the message's; %t and %b are its texts. */
static const struct kind {
	const char *name, *detail;
	bool has_tid;
} kinds[MESSAGE_TYPE_COUNT] = {
	[MESSAGE_SUMMARY] = { .name = "summary", .detail = "" },
	[MESSAGE_CORE_NAME] = { .name = "core-name", .detail = "cpuid=%x name=%t" },
	[MESSAGE_BACKTRACE] = { .name = "backtrace",
				.detail = "pid=%p cookie=%c stack=",
				.has_tid = true },
	[MESSAGE_COOKIE] = { .name = "cookie", .detail = "cookie=%c path=%t" },
	[MESSAGE_THREAD_NAME] = { .name = "thread-name", .detail = "name=%t", .has_tid = true },
	[MESSAGE_COUNTER] = { .name = "counter", .detail = "key=%k value=%v", .has_tid = true },
	[MESSAGE_SWITCH] = { .name = "switch", .detail = "outgoing=%w", .has_tid = true },
	[MESSAGE_EXIT] = { .name = "exit", .detail = "", .has_tid = true },
	[MESSAGE_IDLE] = { .name = "idle", .detail = "state=%s" },
	[MESSAGE_EXTERNAL] = { .name = "external", .detail = "source=%k bytes=%n" },
	[MESSAGE_DISCONNECT] = { .name = "disconnect", .detail = "source=%k" },
	[MESSAGE_PROC] = { .name = "proc", .detail = "pid=%p image=%b name=%t", .has_tid = true },
	[MESSAGE_LINK] = { .name = "link", .detail = "pid=%p cookie=%c", .has_tid = true },
	[MESSAGE_ACTIVITY] = { .name = "activity",
			       .detail = "key=%k activity=%v outgoing=%w",
			       .has_tid = true },
	[MESSAGE_PERF_ATTR] = { .name = "perf-attr", .detail = "key=%k bytes=%n" },
	[MESSAGE_PERF_IDS] = { .name = "perf-ids", .detail = "bytes=%n" },
	[MESSAGE_PERF_FORMAT] = { .name = "perf-format", .detail = "%t" },
	[MESSAGE_PERF_MAPS] = { .name = "perf-maps", .detail = "pid=%p maps=%t", .has_tid = true },
	[MESSAGE_PERF_HOTPLUG] = { .name = "perf-hotplug", .detail = "online=%s" },
	[MESSAGE_PERF_SYMBOLS] = { .name = "perf-kallsyms", .detail = "bytes=%l" },
	[MESSAGE_PERF_RECORD] = { .name = "perf-record", .detail = "" },
	[MESSAGE_UNUSED] = { .name = "skipped", .detail = "bytes=%n" },
	[MESSAGE_UNKNOWN] = { .name = "unknown", .detail = "bytes=%n" },
};

static void add_field(struct buffer *out, char letter, const struct message *message)
{
	static const char *const waits[] = { "other", "preempted", "io" };
	const int64_t numbers[] = { message->pid,
				    message->cookie,
				    message->key,
				    message->state,
				    message->value,
				    (int64_t)message->bytes.size,
				    (int64_t)message->text.size };
	static const char number_letters[] = "pcksvnl";
	struct slice text = letter == 't' ? message->text : message->bytes;

	if (letter == 't' || letter == 'b')
		buffer_add(out, text.data, text.size);
	else if (letter == 'w')
		buffer_add_text(out, waits[message->state]);
	else if (letter == 'x')
		buffer_printf(out, "0x%" PRIx32, (uint32_t)message->value);
	else
		buffer_printf(out, "%" PRId64,
			      numbers[strchr(number_letters, letter) - number_letters]);
}

static void add_summary(struct buffer *out, const struct message *message)
{
	struct cursor pairs = cursor_over(message->bytes.data, message->bytes.size);

	buffer_printf(out, "wall=%" PRId64 " uptime=%" PRId64 " monotonic=%" PRId64,
		      message->clocks[0], message->clocks[1], message->clocks[2]);
	for (struct slice key; (key = unpack_string(&pairs)).size;) {
		struct slice value = unpack_string(&pairs);

		buffer_printf(out, " %.*s=%.*s", (int)key.size, key.data, (int)value.size,
			      value.data);
	}
}

static void add_perf_record(struct buffer *out, const struct perf_event_header *record)
{
	buffer_printf(out, "type=%" PRIu32 " misc=0x%x words=", record->type, record->misc);
	for (size_t i = 0; i < perf_record_word_count(record); i++)
		buffer_printf(out, "%s%" PRIx64, i ? "," : "", perf_record_words(record)[i]);
}

static const char *describe(struct buffer *out, const struct message *message)
{
	out->size = 0;
	for (const char *c = kinds[message->type].detail; *c; c++) {
		if (*c == '%')
			add_field(out, *++c, message);
		else
			buffer_add(out, c, 1);
	}
	if (message->type == MESSAGE_SUMMARY)
		add_summary(out, message);
	if (message->type == MESSAGE_PERF_RECORD)
		add_perf_record(out, (const void *)message->bytes.data);
	for (size_t i = 0; message->type == MESSAGE_BACKTRACE && i < message->depth; i++)
		buffer_printf(out, "%s%" PRId32 ":0x%" PRIx64, i ? "," : "",
			      (int32_t)message->stack[i].image, message->stack[i].offset);
	return buffer_text(out);
}

/* A filter applies to the messages that have what it is about. */
static bool passes(struct dump *dump, const struct message *message)
{
	const struct filter *filter = dump->view.filter;

	if (message->time != NO_TIME && !filter_has_time(filter, MAX(message->time, 0)))
		return false;
	return filter_has_core(filter, message->core) &&
	       (!kinds[message->type].has_tid ||
		threads_find(&dump->view.threads, message->tid)->selected);
}

static void print_frame(struct dump *dump, struct table *table, struct decoder *decoder,
			struct buffer *detail)
{
	struct message message = { 0 };

	for (enum decoded decoded; (decoded = decoder_next(decoder, &message)) != DECODED_ALL;) {
		bool whole = decoded == DECODED_MESSAGE;

		if (whole && !passes(dump, &message))
			continue;
		table_integer(table, (int64_t)message.offset);
		table_integer(table, decoder->frame.type);
		table_text(table, whole ? kinds[message.type].name : "damaged");
		table_integer_or_null(table, message.time, whole && message.time != NO_TIME);
		table_integer_or_null(table, message.core, whole && message.core != NO_CORE);
		table_integer_or_null(table, message.tid, whole && kinds[message.type].has_tid);
		table_text(table, whole ? describe(detail, &message)
					: "the rest of the frame does not decode");
	}
}

int report_frames(struct dump *dump)
{
	struct table *table = table_open(dump->options->format, columns, ARRAY_SIZE(columns));
	struct frame_scan scan = { .data = apc_reader_data(dump->opened.reader) };
	struct decoder decoder = { .layout = apc_reader_layout(dump->opened.reader) };
	struct buffer detail = { 0 };

	for (struct frame frame; frame_scan_next(&scan, &frame);) {
		decoder_start(&decoder, scan.data, &frame);
		print_frame(dump, table, &decoder, &detail);
	}
	table_close(table);
	decoder_free(&decoder);
	buffer_free(&detail);
	return EXIT_SUCCESS;
}
