/* Counters by function: every so many of a counter's events are charged to the stack at hand. */
#include "gator-record/perf/cut-advice.h"
#include "gator-record/perf/turns.h"
#include "machine/sysfs.h"
#include "util/number.h"

/* A fitted period has hardly settled after fewer stacks, each of which then weighs very much. */
#define FEW_STACKS 50

/*
 * The kernel's own events are often too few to sample, so each gets a stack, of which less is
 * copied if a burst would not fit the ring. One that fires more often than this in a second is
 * sampled from then on.
 */
#define EVERY_HIT_MAX       5000
#define EVERY_HIT_BURST     2048
#define EVERY_HIT_STACK_MIN (8 * KIB)

/*
 * A stack takes some microseconds of its thread's time, so this many in a second of running slow
 * it by up to a tenth. Fewer than the least cost too little in all to be worth a word.
 */
#define COSTLY_STACK_RATE 10000
#define COSTLY_STACKS_MIN 1000

/* The kernel runs a clock's timer no faster. */
#define CLOCK_PERIOD_MIN_NS 10000

/* What a core's previous sample read. */
struct last_reading {
	uint64_t count, lost;
};

/* One counter's. The session's pool holds it. */
struct charger {
	struct perf_event sampler;
	struct perf_event every_hit; /* stands in while the sampler is held */
	struct recorder *recorder;
	const struct request *request;
	VEC(struct last_reading) cores;
	int64_t second, hits_in_second;

	int64_t amount, stacks;
	struct cuts cuts;
	size_t cut_room; /* how much of the last cut stack was copied */
};

struct charges {
	struct recorder *recorder;
	VEC(struct charger *) all;
};

static void charge(struct charger *charger, struct moment at, const struct perf_sample *sample,
		   int64_t amount)
{
	struct perf_session *session = charger->recorder->perf;
	struct perf_sample unwound = *sample;
	struct walk_end end;

	/* Even an event that follows our threads is told of another's when that wakes one of them.
	 */
	if (!sampling_unwind(session, !session->system_wide, at, &unwound, &end))
		return;
	charger->amount += amount;
	charger->stacks++;
	cuts_add(&charger->cuts, end);
	if (end.cause != CUT_NONE)
		charger->cut_room = sample->stack_room;
	tracker_charge(session->tracker, at, &unwound, charger->request->index, amount);
}

/*
 * A PMU's interrupt can come long after the period's end, and the kernel cuts periods short as it
 * fits them. So where a sample has the count itself, it weighs what was counted since the last.
 */
static void on_sample(void *context, struct moment at, const struct perf_sample *sample)
{
	struct charger *charger = context;
	const struct perf_event_attr *attr = &charger->sampler.attr;
	uint64_t amount = attr->freq ? sample->period : attr->sample_period;

	if (sample->reading.count) {
		struct last_reading *last = vec_at(&charger->cores, at.core);
		struct last_reading now = {
			.count = sample->reading.values[0],
			.lost = charger->recorder->perf->cores.items[at.core].lost
		};

		if (now.lost == last->lost && now.count >= last->count)
			amount = now.count - last->count;
		*last = now;
	}
	if (amount)
		charge(charger, at, sample, (int64_t)amount);
}

static void on_hit(void *context, struct moment at, const struct perf_sample *sample)
{
	struct charger *charger = context;
	struct recorder *recorder = charger->recorder;
	const struct counter_style *style = &charger->request->counter.style;

	charge(charger, at, sample, (int64_t)sample->period);
	if (at.time / NS_PER_SEC != charger->second)
		charger->hits_in_second = 0;
	charger->second = at.time / NS_PER_SEC;
	if (++charger->hits_in_second <= EVERY_HIT_MAX || !charger->sampler.held ||
	    recorder->capture.facts.stop_reason != STOP_UNKNOWN)
		return;
	perf_session_hold(recorder->perf, &charger->every_hit);
	perf_session_enable_one(recorder->perf, &charger->sampler);

	/* The kernel refits a period only as it ends, so a burst's can outlast all that follows. */
	doubts_add_about(
		&recorder->capture.doubts,
		(struct doubt){ .code = DOUBT_COUNTER,
				.remedy = "--by-function EVENT=1 takes a stack for every event",
				.counter = charger->request->counter.name },
		"%s: %s fired more than %d times in a second, so from %s on its counts by function are estimates, and a function with few may be missing",
		style->title, style->name, EVERY_HIT_MAX, format_duration(at.time).text);
}

static struct capture_counter *counter_of(const struct charger *charger)
{
	return &charger->recorder->capture.facts.counters.items[charger->request->index];
}

static void measure_turns(void *self, int64_t now)
{
	const struct charges *charges = self;

	(void)now;
	vec_foreach(entry, &charges->all) {
		struct perf_session *session = (*entry)->recorder->perf;
		struct turns all = { 0 };

		for (size_t core = 0; (*entry)->sampler.is_hardware && core < session->cores.count;
		     core++) {
			struct core_count count =
				turns_read(session, &(*entry)->sampler, (int)core);

			all.due += count.is_open ? count.turns.due : 0;
			all.had += count.turns.had;
		}
		counter_of(*entry)->charge_scale = turns_scale(all);
	}
}

static void warn(const struct charger *charger, enum doubt_code code, const char *remedy,
		 const char *complaint)
{
	const struct capture_counter *counter = counter_of(charger);
	struct pool *pool = &charger->recorder->perf->pool;

	recorder_doubt(charger->recorder,
		       &(struct doubt){ .code = code,
					.text = pool_printf(pool, "%s: %s by function: %s",
							    counter->style.title,
							    counter->style.name, complaint),
					.remedy = remedy,
					.counter = counter->name });
}

static const char *remedy_for_total(const struct charger *charger)
{
	const struct perf_event *sampler = &charger->sampler;
	struct core_losses losses = losses_total(&charger->recorder->capture.losses);

	if (losses.lost || (losses.throttled && !sampler->attr.freq))
		return "choose a longer period, as in --by-function EVENT=1000";
	if (sampler->held)
		return NULL;
	if (sampler->is_hardware && sampler->attr.freq && !charger->stacks)
		return "record for longer, or check the PMU's interrupt in the device tree";
	if (sampler->is_hardware || sampler->whole_core ||
	    binding_is_clock(&charger->request->binding))
		return "record for longer, or choose a shorter period with --by-function EVENT=N";
	return "each thread has periods of its own; choose short ones, as in --by-function EVENT=5";
}

/* The counter's own total is the truth that the charges should add up to. */
static void judge_total(const struct charger *charger)
{
	struct pool *pool = &charger->recorder->perf->pool;
	double counted = (double)charger->request->total;
	double charged = (double)charger->amount * counter_of(charger)->charge_scale;

	if (sampling_strays(charger->recorder, charged, counted))
		warn(charger, DOUBT_CHARGES, remedy_for_total(charger),
		     pool_printf(pool, "%.0f events are charged to stacks, but %.0f were counted",
				 charged, counted));
	else if (charger->sampler.attr.freq && !charger->sampler.held &&
		 charger->stacks < FEW_STACKS && charger->amount > 2 * charger->stacks)
		warn(charger, DOUBT_COUNTER, remedy_for_total(charger),
		     pool_printf(pool, "only %" PRId64 " stacks stand for %.0f events",
				 charger->stacks, charged));
}

static void judge_stacks(struct charger *charger)
{
	const char *warning =
		cuts_explain_commonest(&charger->cuts, charger->recorder, charger->stacks,
				       "call stacks", charger->cut_room);

	if (warning)
		warn(charger, DOUBT_STACKS, NULL, warning);
}

static void judge_cost(struct recorder *recorder, int64_t stacks)
{
	int rate = recorder->capture.facts.sample_rate;

	if (stacks < COSTLY_STACKS_MIN ||
	    stacks * rate <= COSTLY_STACK_RATE * (int64_t)recorder->samples)
		return;
	doubts_add_about(
		&recorder->capture.doubts,
		(struct doubt){ .code = DOUBT_OVERHEAD,
				.remedy = "for times, record without --by-function" },
		"%" PRId64
		" stacks were taken by function, which slowed the functions that caused them",
		stacks);
}

static void judge(void *self)
{
	const struct charges *charges = self;
	int64_t stacks = 0;

	vec_foreach(charger, &charges->all) {
		judge_total(*charger);
		judge_stacks(*charger);
		stacks += (*charger)->stacks;
	}
	judge_cost(charges->recorder, stacks);
}

static void close_source(void *self)
{
	struct charges *charges = self;

	vec_foreach(charger, &charges->all) {
		vec_free(&(*charger)->cores);
		cuts_free(&(*charger)->cuts);
	}
	vec_free(&charges->all);
	free(charges);
}

/*
 * Nobody knows beforehand how often an event happens, so the kernel fits the period to a rate. It
 * is asked for each sample's period only then: with that in its records, a software event or a
 * tracepoint of a fixed period fires every time.
 */
static void choose_period(const struct recorder *recorder, const struct request *request,
			  struct perf_event_attr *attr)
{
	int64_t limit = SAMPLE_RATE_MAX;

	if (request->charge_period != PERIOD_UNCHOSEN) {
		attr->sample_period =
			MAX(request->charge_period,
			    binding_is_clock(&request->binding) ? CLOCK_PERIOD_MIN_NS : 1);
		return;
	}
	machine_read_integer(&limit, "/proc/sys/kernel/perf_event_max_sample_rate");
	attr->freq = true;
	attr->sample_freq = MIN(sampling_event_rate(recorder), limit);
	attr->sample_type = PERF_SAMPLE_PERIOD;
}

static int add_every_hit(struct charger *charger)
{
	struct perf_session *session = charger->recorder->perf;
	size_t room = MAX(session->ring_size / EVERY_HIT_BURST, EVERY_HIT_STACK_MIN);
	size_t stack_size = charger->recorder->options.stack_size ? session->stack_size
								  : MIN(session->stack_size, room);

	charger->every_hit = perf_event_for(session, charger->request);
	charger->every_hit.attr.sample_period = 1;
	charger->every_hit.attr.sample_type = PERF_SAMPLE_PERIOD; /* some hits count for many */
	charger->every_hit.on_sample = on_hit;
	charger->every_hit.context = charger;
	return sampling_add(session, &charger->every_hit, stack_size);
}

/*
 * Whole cores are sampled where that is allowed, as for the timer. But at a fixed period, other
 * programs' software events and tracepoints could flood the rings. An event that threads inherit
 * cannot put its count in its samples, and a clock's count includes what it is told to leave out.
 */
static int add_events(struct charger *charger)
{
	struct perf_session *session = charger->recorder->perf;
	struct perf_event *sampler = &charger->sampler;

	*sampler = perf_event_for(session, charger->request);
	choose_period(charger->recorder, charger->request, &sampler->attr);
	sampler->whole_core =
		session->samples_whole_cores && (sampler->is_hardware || sampler->attr.freq);
	if ((sampler->whole_core || session->system_wide) &&
	    !binding_is_clock(&charger->request->binding))
		sampler->attr.sample_type |= PERF_SAMPLE_READ;
	sampler->held = request_takes_every_hit(charger->recorder, charger->request);
	sampler->on_sample = on_sample;
	sampler->context = charger;
	if (sampling_add(session, sampler, session->stack_size) < 0)
		return -1;
	return sampler->held ? add_every_hit(charger) : 0;
}

static void add_charger(struct charges *charges, const struct request *request)
{
	struct recorder *recorder = charges->recorder;
	struct charger blank = { .recorder = recorder, .request = request };
	struct charger *charger = (void *)pool_copy(&recorder->perf->pool, &blank, sizeof(blank));

	if (add_events(charger) < 0) {
		warn(charger, DOUBT_CHARGES, NULL, perf_refusal(recorder));
		return;
	}
	counter_of(charger)->has_charges = true;
	vec_push(&charges->all, charger);
}

int charges_open(struct recorder *recorder, struct error *error)
{
	static const struct source_operations operations = { .tick = measure_turns,
							     .judge = judge,
							     .close = close_source };
	struct charges *charges = xzalloc(1, sizeof(*charges));

	(void)error;
	charges->recorder = recorder;
	recorder_add_source(recorder, &operations, charges);
	vec_foreach(request, &recorder->requests)
		if (request->charge_period && request->is_accepted)
			add_charger(charges, request);
	return 0;
}
