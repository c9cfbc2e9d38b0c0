# Configures the tree on first use.  That writes GNUmakefile, which GNU make
# prefers to this file from then on.
CLEAN_GOALS := clean mostlyclean distclean maintainer-clean
GOALS := $(or $(MAKECMDGOALS),all)

.PHONY: $(GOALS) forward
$(GOALS): forward ; @:

forward:
ifneq ($(filter-out $(CLEAN_GOALS),$(GOALS)),)
	test -x configure || autoreconf -i
	./configure $(if $(prefix),--prefix='$(prefix)') $(CONFIGURE_FLAGS)
	$(MAKE) -f GNUmakefile $(GOALS)
endif
