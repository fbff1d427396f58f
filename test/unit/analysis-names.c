/* Short names, of C++ and Rust as the demangler spells them. */
#include "check.h"

#include "gator-dump/symbols/short-name.h"

static const struct example {
	const char *name;
	unsigned kept;
	const char *wanted;
} examples[] = {
	{ .name = "_ZN3geo5twiceIlEET_S1_", .wanted = "geo::twice" },
	{ .name = "a::B<c::D<int> >::get(E<int> const&) const &&", .wanted = "a::B::get" },
	{ .name = "a::B<c::D<int> >::get(E<int> const&) const",
	  .kept = KEEP_PARAMETERS,
	  .wanted = "a::B::get(E const&) const" },
	{ .name = "a::B<c::D<int>, E<F> >::get(int)",
	  .kept = KEEP_OUTER_ARGUMENTS,
	  .wanted = "a::B<c::D, E>::get" },
	{ .name = "a::B<c::D<int> >::get(int)",
	  .kept = KEEP_ALL_ARGUMENTS,
	  .wanted = "a::B<c::D<int>>::get" },
	{ .name = "each<f()::<lambda(int)> >",
	  .kept = KEEP_OUTER_ARGUMENTS,
	  .wanted = "each<f::<lambda>>" },
	{ .name = "std::operator<< <char>(std::ostream&, char)", .wanted = "std::operator<<" },
	{ .name = "A<int>::operator>(A<int>) const", .wanted = "A::operator>" },
	{ .name = "A<int>::operator->() const", .wanted = "A::operator->" },
	{ .name = "A::operator+=(int)", .wanted = "A::operator+=" },
	{ .name = "A::operator[](int)", .wanted = "A::operator[]" },
	{ .name = "A::operator char const*() const", .wanted = "A::operator char const*" },
	{ .name = "operator new[](unsigned long)", .wanted = "operator new[]" },
	{ .name = "cooperator(int)", .wanted = "cooperator" },
	{ .name = "f<&A::operator<, ((1)>(2)), (3)<(4)>(int)", .wanted = "f" },
	{ .name = "f(int)::{lambda(A<int>)#2}::operator()(A<int>) const",
	  .wanted = "f::{lambda#2}::operator()" },
	{ .name = "(anonymous namespace)::name[abi:cxx11](int) [clone .cold]",
	  .wanted = "name [clone .cold]" },
	{ .name = "non-virtual thunk to A::~A()", .wanted = "non-virtual thunk to A::~A" },
	{ .name = "<alloc::vec::Vec<T,A> as core::ops::Drop>::drop",
	  .wanted = "<alloc::vec::Vec as core::ops::Drop>::drop" },
	{ .name = "core::ptr::drop_in_place::<fn(u8) -> u8>",
	  .wanted = "core::ptr::drop_in_place" },
	{ .name = "core::num::<impl u8>::max", .wanted = "core::num::<impl u8>::max" },
	{ .name = "never<closed(", .wanted = "never" },
};

int main(void)
{
	array_foreach(example, examples) {
		struct buffer got = { 0 };

		short_name_add(&got, example->name, example->kept);
		CHECK_TEXT(buffer_text(&got), example->wanted);
		buffer_free(&got);
	}
	return check_status();
}
