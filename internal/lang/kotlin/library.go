package kotlin

// standardNames are members and extensions that the standard library has for text,
// numbers and collections, and its functions that take a lambda. None gives its lambda a receiver.
const standardNames = `add addAll addFirst addLast all also any append appendLine asIterable asList asReversed asSequence assert assertFails
	assertFailsWith assertThrows associate associateBy associateTo associateWith average binarySearch capacity check checkNotNull chunked clear code
	coerceAtLeast coerceAtMost coerceIn compareBy compareByDescending compareTo compute computeIfAbsent contains containsAll containsKey containsValue
	contentEquals copyOf copyOfRange count delete deleteAt distinct distinctBy drop dropLast dropLastWhile dropWhile elementAt encodeToByteArray endsWith
	entries fill filter filterIndexed filterIsInstance filterKeys filterNot filterNotNull filterTo filterValues find findLast first firstNotNullOf
	firstNotNullOfOrNull firstOrNull flatMap flatMapIndexed flatMapTo flatten fold foldIndexed foldRight forEach forEachIndexed format generateSequence get
	getOrDefault getOrElse getOrNull getOrPut getValue groupBy groupingBy ifBlank ifEmpty indexOf indexOfFirst indexOfLast indices insert intersect isBlank
	isEmpty isNotBlank isNotEmpty isNullOrBlank isNullOrEmpty iterator joinTo joinToString keys last lastIndex lastIndexOf lastOrNull lazy length let lines
	lowercase map mapIndexed mapIndexedNotNull mapKeys mapNotNull mapNotNullTo mapTo mapValues matches max maxBy maxByOrNull maxOf maxOfOrNull maxOrNull
	merge min minBy minByOrNull minOf minOfOrNull minOrNull minus none onEach onFailure onSuccess orEmpty padEnd padStart partition plus prependIndent put
	putAll random reduce remove removeAll removeAt removeFirst removeIf removeLast removePrefix removeSuffix removeSurrounding repeat replace replaceFirst
	replaceFirstChar require requireNotNull retainAll reverse reversed set setLength shuffle shuffled single singleOrNull size slice sort sortBy sorted sortedBy
	sortedByDescending sortedWith sortWith split startsWith subList subSequence substring substringAfter substringAfterLast substringBefore
	substringBeforeLast subtract sum sumOf synchronized take takeIf takeLast takeLastWhile takeUnless takeWhile thenBy toBoolean toByte toByteArray toChar
	toCharArray toDouble toDoubleOrNull toFloat toInt toIntOrNull toList toLong toLongOrNull toMap toMutableList toMutableMap toMutableSet toRegex toSet
	toShort toSortedMap toSortedSet toTypedArray trim trimEnd trimIndent trimMargin trimStart union unzip uppercase use values windowed withIndex zip zipWithNext
	and or xor shl shr ushr inv times div rem mod ensureCapacity trimToSize`
