package csharp

// standardNames are instance methods of .NET's text, numbers, dates, collections, streams and tasks.
// Such a method wins over an extension of its name whenever it takes the arguments.
const standardNames = `Add AddDays AddHours AddMinutes AddMonths AddRange AddSeconds AddYears Append AppendFormat AppendJoin AppendLine AsReadOnly
	BinarySearch Cancel Clear Clone Close CompareTo ConfigureAwait Contains ContainsKey ContainsValue ContinueWith ConvertAll CopyTo CopyToAsync Dequeue
	Dispose DisposeAsync EndsWith Enqueue EnsureCapacity Equals Exists Fill Find FindAll FindIndex FindLast Flush FlushAsync ForEach GetAwaiter GetEnumerator
	GetOrAdd GetRange HasFlag IndexOf IndexOfAny Insert InsertRange LastIndexOf LastIndexOfAny Normalize PadLeft PadRight Peek Pop Push Read ReadAsync
	ReadByte ReadExactly ReadLine ReadToEnd Remove RemoveAll RemoveAt RemoveRange Replace ReplaceLineEndings Reverse Seek Slice Sort Split StartsWith
	Substring Subtract ToArray ToCharArray ToLower ToLowerInvariant ToString ToUpper ToUpperInvariant Trim TrimEnd TrimExcess TrimStart TrueForAll TryAdd
	TryFormat TryGetValue TryRemove Wait WaitAsync Write WriteAsync WriteByte WriteLine`
