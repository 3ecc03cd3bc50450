package scalar

import (
	"encoding/binary"
	"time"
)

// abbreviated returns the zone that an abbreviation stands for, or nil if the name is none. As in PostgreSQL, it has
// the meaning that the session's own zone gives it, if any.
func abbreviated(name string, own *time.Location) (*time.Location, error) {
	if zone := asUsedIn(own, name); zone != nil {
		return zone, nil
	}
	if minutes, ok := fixedAbbreviations[name]; ok {
		return time.FixedZone(name, minutes*60), nil
	}
	region, ok := regionalAbbreviations[name]
	if !ok {
		return nil, nil
	}
	whole, err := loadZone(region)
	if err != nil {
		return nil, err
	}
	if zone := asUsedIn(whole, name); zone != nil {
		return zone, nil
	}
	return whole, nil
}

// era is the time from an instant on, in which an abbreviation stands for one offset. Both are in seconds.
type era struct {
	start  int64
	offset int
}

// asUsedIn returns a zone whose offset is what an abbreviation last meant in a region, or before that what it first
// meant. It returns nil if the region has never used it.
func asUsedIn(region *time.Location, name string) *time.Location {
	const lastYear = 2037 // no change of meaning is planned
	if name == "" || !isLetter(name[0]) {
		return nil
	}
	var eras []era
	for at := time.Date(1800, time.January, 1, 0, 0, 0, 0, region); !at.IsZero() && at.Year() <= lastYear; {
		short, offset := at.Zone()
		if short == name && (eras == nil || eras[len(eras)-1].offset != offset) {
			eras = append(eras, era{at.Unix(), offset})
		}
		_, end := at.ZoneBounds()
		if !end.After(at) && !end.IsZero() { // Go's bound falls a day short at the end of a leap year
			end = at.AddDate(0, 0, 1)
		}
		at = end
	}
	if eras == nil {
		return nil
	}
	zone, _ := time.LoadLocationFromTZData("", zoneFile(eras, "")) // the file is well formed
	return zone
}

// zoneFile returns a zone in the format of RFC 8536, which is the only way to give Go one. The first era has no start,
// and the rules, in the notation of POSIX, follow the last.
func zoneFile(eras []era, rules string) []byte {
	var file []byte
	// Version 2 has two bodies, of which only the second is read.
	for _, body := range [...][]era{eras[:1], eras} {
		file = append(append(file, "TZif2"...), make([]byte, 15+3*4)...)
		for _, count := range [...]int{len(body) - 1, len(body), 1} { // of changes, offsets, and bytes of names
			file = binary.BigEndian.AppendUint32(file, uint32(count))
		}
		for _, e := range body[1:] {
			file = binary.BigEndian.AppendUint64(file, uint64(e.start))
		}
		for i := range body[1:] {
			file = append(file, byte(i+1))
		}
		for _, e := range body {
			file = append(binary.BigEndian.AppendUint32(file, uint32(e.offset)), 0, 0)
		}
		file = append(file, 0)
	}
	return append(file, "\n"+rules+"\n"...)
}

// fixedAbbreviations has the minutes by which each is ahead of UTC. With regionalAbbreviations, it is PostgreSQL's
// default set.
//
//nolint:misspell // one of them is Tahiti's
var fixedAbbreviations = map[string]int{
	"HST": -600, "TAHT": -600, "MART": -570, "AKST": -540, "GAMT": -540, "AKDT": -480, "PST": -480, "MST": -420,
	"PDT": -420, "CST": -360, "GALT": -360, "MDT": -360, "ACT": -300, "CDT": -300, "COT": -300, "EST": -300,
	"PET": -300, "AMT": -240, "AST": -240, "BOT": -240, "EDT": -240, "NFT": -210, "NST": -210, "ADT": -180,
	"BRA": -180, "BRT": -180, "CLST": -180, "GFT": -180, "PMST": -180, "PYST": -180, "UYT": -180, "WGT": -180,
	"NDT": -150, "BRST": -120, "FNT": -120, "PMDT": -120, "UYST": -120, "WGST": -120, "AZOT": -60, "EGT": -60,
	"FNST": -60, "AZOST": 0, "EGST": 0, "GMT": 0, "UCT": 0, "UT": 0, "UTC": 0, "WET": 0, "Z": 0, "ZULU": 0, "BST": 60,
	"CET": 60, "MET": 60, "MEZ": 60, "WAT": 60, "WETDST": 60, "BDST": 120, "CEST": 120, "CETDST": 120, "EET": 120,
	"IST": 120, "MEST": 120, "MESZ": 120, "METDST": 120, "SAST": 120, "EAT": 180, "EEST": 180, "EETDST": 180,
	"FET": 180, "IDT": 180, "IRT": 210, "MSD": 240, "MUT": 240, "RET": 240, "SCT": 240, "AFT": 270, "MUST": 300,
	"MVT": 300, "PKT": 300, "TFT": 300, "TJT": 300, "UZT": 300, "NPT": 345, "ALMT": 360, "BDT": 360, "BTT": 360,
	"KGST": 360, "PKST": 360, "UZST": 360, "XJT": 360, "YEKST": 360, "MMT": 390, "ALMST": 420, "CXT": 420, "ICT": 420,
	"WAST": 420, "AWST": 480, "BNT": 480, "BORT": 480, "CCT": 480, "HKT": 480, "MYT": 480, "PHT": 480, "WADT": 480,
	"ACWST": 525, "AWSST": 540, "JAYT": 540, "JST": 540, "KST": 540, "PWT": 540, "ULAST": 540, "WDT": 540,
	"ACST": 570, "CAST": 570, "AEST": 600, "CHUT": 600, "DDUT": 600, "KDT": 600, "LIGT": 600, "MPT": 600, "PGT": 600,
	"TRUT": 600, "YAPT": 600, "ACDT": 630, "ACSST": 630, "CADT": 630, "LHST": 630, "SADT": 630, "AEDT": 660,
	"AESST": 660, "PONT": 660, "VUT": 660, "FJT": 720, "GILT": 720, "MHT": 720, "NZST": 720, "NZT": 720, "TVT": 720,
	"WAKT": 720, "WFT": 720, "CHAST": 765, "FJST": 780, "NZDT": 780, "TOT": 780, "CHADT": 825,
}

// regionalAbbreviations has those whose offset is the one that a region has given them.
var regionalAbbreviations = map[string]string{
	"AMST": "Asia/Yerevan", "ANAST": "Asia/Anadyr", "ANAT": "Asia/Anadyr", "ARST": "America/Argentina/Buenos_Aires",
	"ART": "America/Argentina/Buenos_Aires", "AZST": "Asia/Baku", "AZT": "Asia/Baku", "CKT": "Pacific/Rarotonga",
	"CLT": "America/Santiago", "DAVT": "Antarctica/Davis", "EASST": "Pacific/Easter", "EAST": "Pacific/Easter",
	"FKST": "Atlantic/Stanley", "FKT": "Atlantic/Stanley", "GEST": "Asia/Tbilisi", "GET": "Asia/Tbilisi",
	"GYT": "America/Guyana", "IOT": "Indian/Chagos", "IRKST": "Asia/Irkutsk", "IRKT": "Asia/Irkutsk",
	"KGT": "Asia/Bishkek", "KOST": "Pacific/Kosrae", "KRAST": "Asia/Krasnoyarsk", "KRAT": "Asia/Krasnoyarsk",
	"LHDT": "Australia/Lord_Howe", "LINT": "Pacific/Kiritimati", "LKT": "Asia/Colombo", "MAGST": "Asia/Magadan",
	"MAGT": "Asia/Magadan", "MAWT": "Antarctica/Mawson", "MSK": "Europe/Moscow", "NOVST": "Asia/Novosibirsk",
	"NOVT": "Asia/Novosibirsk", "NUT": "Pacific/Niue", "OMSST": "Asia/Omsk", "OMST": "Asia/Omsk",
	"PETST": "Asia/Kamchatka", "PETT": "Asia/Kamchatka", "PYT": "America/Asuncion", "SGT": "Asia/Singapore",
	"TKT": "Pacific/Fakaofo", "TMT": "Asia/Ashgabat", "ULAT": "Asia/Ulaanbaatar", "VET": "America/Caracas",
	"VLAST": "Asia/Vladivostok", "VLAT": "Asia/Vladivostok", "VOLT": "Europe/Volgograd", "YAKST": "Asia/Yakutsk",
	"YAKT": "Asia/Yakutsk", "YEKT": "Asia/Yekaterinburg",
}
