package swift

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// testCaseNames are the members of XCTestCase, with those of XCTest and NSObject, that Swift can name.
const testCaseNames = `add addObserver addTeardownBlock addUIInterruptionMonitor attributeKeys autoContentAccessingProxy awakeAfter classCode classForCoder
	classForKeyedArchiver className conforms continueAfterFailure copy debugDescription defaultMeasureOptions defaultMetrics defaultPerformanceMetrics
	defaultTestSuite description dictionaryWithValues didChange didChangeValue doesNotRecognizeSelector executionTimeAllowance expectation finalize
	forwardingTarget fulfillment hash hashValue initialize invocation invokeTest isEqual isKind isMember isProxy keyValueObservingExpectation load measure
	measureMetrics method mutableArrayValue mutableCopy mutableSetValue name observationInfo observe observeValue perform performSelector publisher record
	recordFailure removeObserver removeUIInterruptionMonitor replacementObject responds run setNilValueForKey setUp setUpWithError setValue
	setValuesForKeys startMeasuring stopMeasuring superclass tearDown tearDownWithError testCaseCount testInvocations testRun testRunClass validateValue
	value version wait waitForExpectations willChange willChangeValue`

// mayHave reports whether t is a library's type that may have a member of a name.
func mayHave(t *lang.Type, name string) bool {
	return isOpaque(t) && (!lang.Among(nameOf(t), "XCTestCase NSObject") || lang.Among(name, testCaseNames))
}

// mayOwn reports whether the concrete type t is, or is a subclass of, a library's type that may have a
// member of a name. That member then wins over what a protocol offers.
func (r *rules) mayOwn(t *lang.Type, name string) bool {
	if t.Is(lang.Static) {
		t = t.Arg(0)
	}
	if isAbstract(t) || isStandard(t) && t.Symbol.Kind() == facts.Class { // the prelude's classes are protocols
		return false
	}
	return mayHave(t, name) || t.Is(lang.Named) && slices.ContainsFunc(r.Ancestors(t), func(class *lang.Type) bool {
		return class.Is(lang.Named) && class.Symbol.Kind() == facts.Class && !isLibrary(class) && mayHave(append(r.Bases(class), nil)[0], name)
	})
}

// unlessHidden puts in doubt a global that a member of the type around site may hide, if a library declares that.
func (r *rules) unlessHidden(site lang.Site, m lang.Meaning) lang.Meaning {
	if len(m.Symbols) == 0 {
		return m
	}
	global, around := m.Symbols[0], enclosingType(site.Enclosing())
	if global.Decl().Scope != facts.FileScope || global.Unit.Prelude || global.Kind().IsType() || !around.Exists() || isCapitalised(site.Name()) {
		return m
	}
	if slices.ContainsFunc(r.Ancestors(r.selfIn(around)), func(t *lang.Type) bool { return mayHave(t, site.Name()) }) {
		return m.Doubted()
	}
	return m
}
