"""The words that synthetic tables are written in."""

from __future__ import annotations

from dataclasses import dataclass


def _list(text: str) -> tuple[str, ...]:
    """Items are parted by white space; `_` is a space inside an item."""
    return tuple(item.replace("_", " ") for item in text.split())


@dataclass(frozen=True)
class Topic:
    adjectives: tuple[str, ...]
    nouns: tuple[str, ...]
    heads: tuple[str, ...]  # of single columns
    series: tuple[tuple[str, ...], ...]  # heads of neighbouring columns
    spanners: tuple[str, ...]
    stub_heads: tuple[str, ...]
    units: tuple[str, ...]


def _topic(adjectives: str, nouns: str, heads: str, series: str, spanners: str, stub_heads: str, units: str) -> Topic:
    return Topic(
        _list(adjectives),
        _list(nouns),
        _list(heads),
        tuple(map(_list, series.split("|"))),
        _list(spanners),
        _list(stub_heads),
        _list(units),
    )


FINANCE = _topic(
    """net gross deferred accrued other current long-term short-term operating consolidated diluted basic foreign
    domestic unrealized accumulated intangible restricted comprehensive weighted-average discontinued effective
    commercial residential estimated non-cash federal state future minimum expected adjusted senior""",
    """income revenue sales expenses assets liabilities equity cash taxes interest earnings loss debt goodwill
    depreciation amortization inventories receivables dividends shares stock compensation benefits securities loans
    investments leases payments costs charges reserves capital equipment property operations margin rate balance
    obligations contracts notes gains (losses) adjustments impairment acquisitions provision services fees value""",
    """Amount Total Change %_Change Fair_Value Carrying_Amount Shares Rate Cost Net Gross Balance Percent_of_Total
    Weighted_Average_Exercise_Price Number_of_Shares Less_than_1_Year Thereafter Increase_(Decrease) Other %""",
    """Amount Percent Change | High Low Close Dividend | Level_1 Level_2 Level_3 Total | Q1 Q2 Q3 Q4 | $ % |
    First_Quarter Second_Quarter Third_Quarter Fourth_Quarter | Actual Budget Variance | U.S. Non-U.S. Total |
    Gross Tax Net | Less_than_1_year 1-3_years 3-5_years More_than_5_years | Cost Gains Losses Fair_Value""",
    """Year_Ended_December_31, Years_ended_June_30, Three_Months_Ended As_of_December_31, Fiscal_Year Group Company
    Payments_Due_by_Period Pension_Benefits Options_Outstanding Change Nine_months_ended_September_30""",
    "(in_millions) (Dollars_in_thousands) Millions_of_dollars Description Segment Period Years_ended_December_31 £m",
    """(in_millions) (In_thousands) (Dollars_in_millions) (in_thousands,_except_per_share_data) (unaudited)
    (Millions_of_euros)""",
)
SCIENCE = _topic(
    """mean median total relative baseline maximum initial systolic clinical adjusted primary chronic acute thermal
    specific observed predicted positive negative standard molecular residual linear dry soluble high low mild severe
    previous daily average normal cumulative hydraulic effective""",
    """age weight pressure temperature density dose response protein gene cells expression concentration activity
    length depth time rate ratio score index treatment control sample model error accuracy duration disease infection
    therapy smoking diabetes glucose strain species tissue growth yield stress flow energy velocity volume mass pH
    BMI DNA mRNA HbA1c layer surface fraction coefficient symptoms mortality history status""",
    """n N Mean SD SE p P_value p-value OR_(95%_CI) 95%_CI Range Median_(IQR) n_(%) % t F df β r Estimate Ref. No.
    Accuracy Total_(n_=_120) Mean_±_SD HR Min Max Std._Dev. Reference Value""",
    """Mean SD Min Max | n % | OR 95%_CI p | Pre Post Change | Precision Recall F1 | Control Treated P_value |
    Model_1 Model_2 Model_3 Model_4 | B SE β t p | Observed Predicted Error | (1) (2) (3) (4) (5) (6) | I II III IV |
    Day_0 Day_7 Day_14 Day_28 | Yes No | Cases_(n_=_84) Controls_(n_=_96) p""",
    """Univariate_analysis Multivariate_analysis Men Women Baseline Follow-up Placebo_(n_=_52) Intervention_group
    Training Test Experiment_1 Wild_type Mutant 95%_confidence_interval Unadjusted Adjusted""",
    "Variable Characteristic Parameter Sample Method Gene Group Model Outcome Compound Study Site Variables",
    "(mg/L) (%) (mm) (kg) (°C) (years) (n) (ms) (μM) (MPa) (mmHg) (m/s) (ft) (days) [dB]",
)
GOVERNMENT = _topic(
    """public private national regional rural urban annual total other social general higher secondary elementary
    full-time part-time vocational agricultural industrial local federal projected eligible household financial
    environmental foreign independent civil""",
    """population education employment schools students teachers health services households income transport energy
    housing industry trade exports imports production expenditure programmes workers families children persons
    enrollment training research development administration construction manufacturing fisheries policy support
    assistance grants projects institutions activities facilities protection safety labour market sector""",
    """Total Number Percent Rate All Other Share_(%) Average Estimate Margin_of_error Per_capita Index Rank Median
    Percent_change Number_of_cases Standard_error Not_stated Unknown Count""",
    """Total Male Female | Number Percent | Public Private Total | Urban Rural | Imports Exports Balance |
    Total White Black Hispanic Asian Other | Under_18 18–24 25–44 45–64 65_and_over | Low Middle High |
    Estimate Margin_of_error | North South East West | Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec""",
    """Actual Projected Race/ethnicity Age_group Sex Percent_distribution Type_of_institution Constant_dollars EU-27
    Number_(thousands) Both_sexes Region Control Level_of_education""",
    "Country Region_and_state Year Category Sector Characteristic Age Item Topic Member_State Indicator Type",
    "(thousands) (percent) (%) (EUR_million) [In_thousands] (tonnes) (per_1,000) Number Percent",
)
GENERAL = _topic(
    """new standard large small main final open annual technical monthly basic premium black white steel digital
    manual optional default internal external additional special single double heavy original national best""",
    """project system service product order account user file report meeting design support delivery cable paper unit
    software licence repair installation labour parts filter valve panel kit box album season league cup final game
    award film series station road river club team title record network server access review plan test course""",
    """Name Type Status Date Year Notes Result Score Location Title Code ID Size Points Rank No. Owner Version Team
    Position Venue Category Price Qty Total Time Role Level Class Source""",
    """W D L Pts | Gold Silver Bronze Total | Mon Tue Wed Thu Fri Sat Sun | Min Typ Max Unit | Start End | Home Away |
    Yes No N/A | Length Width Height | Apps Goals | From To | A B C D E F G H | Poor Fair Good Excellent""",
    "League Results Dimensions Details Total Regular_season Playoffs Peak_chart_positions Rating Period Contact",
    "Name Item # No. Year Feature Task Product Rank Date Title Option Step",
    "(hours) (USD) (km) (kg) (each) (%)",
)

LINKS = _list("of of of and and and for in to from on with by per or at before under due_to related_to net_of &")
VERBS = _list(
    """is are was were includes provides requires shows may_be must_be should_include has have reduces increases
    covers supports uses can_affect does_not_apply_to depends_on refers_to is_based_on will_receive"""
)
ARTICLES = _list("the the the a all each any their this no some")
PLACES = _list(
    """Austria Belgium Bulgaria Canada China Czech_Republic Denmark Estonia Finland France Germany Greece India Ireland
    Italy Japan Latvia Mexico Netherlands New_Zealand Norway Poland Portugal South_Africa Spain Sweden United_Kingdom
    United_States Alabama Alaska California District_of_Columbia Florida Iowa Maine Massachusetts New_Hampshire New_York
    North_Carolina Ohio Rhode_Island Texas Utah West_Virginia Asia_Pacific Latin_America Paris,_France San_Diego,_CA
    Bosnia_and_Herzegovina London Oslo Rio_de_Janeiro"""
)
GIVEN_NAMES = _list("Anna David Li Maria John Omar Priya Peter Elena Kofi Sara Tom Yuki J. M._A. R. Christopher")
SURNAMES = _list("Smith Garcia Chen Müller Khan Rossi Brown Novak Silva Kim Johnson O'Neil van_Dijk Andersson Lee")
MONTHS = _list("January February March April May June July August September October November December")
CATEGORIES = tuple(
    map(
        _list,
        (
            "Yes No",
            "Male Female",
            "High Medium Low Very_high",
            "Won Lost Nominated Draw",
            "Open Closed In_progress Not_started On_hold",
            "+ − ++ +/−",
            "Required Optional Not_applicable",
            "kg pcs m each box hrs",
            "INTEGER REAL*8 LOGICAL CHARACTER*4 REAL_DIMENSION(20)",
            "Never Former Current Unknown",
            "Strongly_agree Agree Neutral Disagree",
            "A B C D",
        ),
    )
)
TOTALS = _list("Total Total Total TOTAL Subtotal Net_total Grand_total All Average Overall")
INVOICE_SUMS = _list("Subtotal Discount Shipping_&_handling VAT_(20%) Sales_tax Total Amount_paid Balance_due")
FORM_LABELS = _list(
    """Name Date Address City Postal_code Phone E-mail Date_of_birth Signature Account_no. Department Job_title Country
    Reference Approved_by Company_name Start_date Invoice_number Payment_terms Remarks"""
)
LAB_UNITS = _list("mg/dL g/dL mmol/L U/L % fL pg x10E3/uL 10^9/L mIU/L ng/mL cells/cu_mm mL/min/1.73")
CAPTION_LABELS = _list(
    """Table_{}. Table_{}: Table_{} Table_{} TABLE_{}. Table_3.{}: Table_A-{}. TABLE_IV Tab._{}: Exhibit_{}. Tabelle_{}:
    Tableau_{}_– Schedule_{}"""
)
NOTE_LABELS = _list("Source: Source: SOURCE: Sources: Note: Notes: NOTE: Note. Abbreviations: Quelle:")
HEBREW = _list("שנה סכום הכנסות הוצאות מספר שם תאריך מחיר כמות אחוז מדינה עיר תיאור סוג רווח נכסים של כללי")
ARABIC = _list("السنة المجموع الدخل العدد اسم التاريخ السعر الكمية النسبة الدولة المدينة الوصف نوع في من رقم")
CJK = _list(
    """年度 合計 金額 項目 名稱 單位 數量 比率 地域 人口 收入 支出 資産 利益 前年 平均 日本 中國 東京 會社 事業
    管理 結果 品名 合計金額 營業利益 その他 データ サービス 구분 합계 금액 연도 매출액 비율 지역 항목 당기순이익"""
)
