/* Looks right, and is one short after every wrap. Try: pmuproof compare examples/elapsed.c --with counter.elapsed */
static u64 events_since(u64 previous, u64 reading, unsigned int width)
{
	const u64 highest = GENMASK_ULL(width - 1, 0);

	if (reading >= previous)
		return reading - previous;
	return highest - previous + reading;
}
