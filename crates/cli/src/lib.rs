//! Checks that shuffles, funnel shifts and rotates keep every lane's meaning.
